"""The one way to run numbered tasks: `solve_many`'s items, a batch's files and a long count's units.

`_scheduler` gathers `_tasks` into chunks, and sends those to `_workers`: this machine's threads or processes, or the
caller's executor, which gets them as `_parcels`. `_many` puts the results back in order.
"""
