"""Work too large for one call: many inputs, or one count in many units.

Both are streams of tasks (`_tasks`) for a runner: this machine's threads (`_threads`) or an executor (`_executors`).
`_many` puts the results back in order, `_files` records them for `batch`, and `_counting` adds them up.
"""
