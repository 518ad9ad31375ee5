"""The one way to run numbered tasks: `solve_many`'s items, a batch's files and a long count's units.

`_scheduler` gathers `_tasks` into chunks, and sends those to `_workers`: this machine's threads or processes, or the
caller's executor, which gets them as `_parcels`. `_steps` lets a task lead to others and puts results back
in order, and `_many` builds `solve_many` on that.
"""
