"""Running numbered tasks: on this machine's threads or processes, or on an executor."""
