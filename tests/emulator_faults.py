"""The tests that an emulator cannot run, and why. `make test-arm` and `make test-windows` load this plugin."""

import sys

import pytest

# Each reason, with the names of the tests that it excuses.
QEMU = {
    "QEMU ignores a limit that a program sets on memory or on the stack": [
        "test_a_solver_gets_a_judges_stack_or_else_is_told_of_the_limit",
        "test_it_fits_the_process_limit_or_else_gives_the_board_so_far",
        "test_rectangles_and_arrays_raise_memory_error",
        "test_a_count_fits_the_processs_memory_limit",
        "test_memory_that_is_refused_all_the_same_ends_the_command_with_the_bounds_so_far",
        "test_each_method_survives_a_refusal_of_memory",
        "test_refused_under_a_cap_on_memory",
        "test_too_little_memory_is_a_clear_error",
        "test_too_little_memory_is_a_clear_error_wherever_it_runs_out",
        "test_where_python_may_not_raise_the_stack_as_on_macos_a_shell_does",
    ],
    "QEMU refuses PR_SET_CHILD_SUBREAPER, so a process that leaves its group is not found": [
        "test_no_process_outlives_an_interrupt",
        "test_no_process_outlives_its_run",
    ],
    "The C compiler here is the host's, so an ARM process cannot preload what it builds": [
        "test_a_process_exits_cleanly_while_a_daemon_thread_is_in_the_engine[None-False]",
        "test_a_process_exits_cleanly_while_a_daemon_thread_is_in_the_engine[0.3-False]",
    ],
    "QEMU 7.2 may fail an assertion of its own when the fork of a process with threads starts one": [
        "test_a_forked_child_can_use_threads_too",
    ],
}
WINE = {
    "Wine may keep the sockets of a process open if it is killed in select(), so Dask never sees it go": [
        "test_a_count_is_exact_with_a_worker_killed_midway",
        "test_a_run_waits_for_workers_and_ends_clearly_when_its_scheduler_dies",
        "test_an_unfit_worker_gets_a_clear_message",
        "test_batch_loses_nothing_with_a_worker_killed_midway",
        "test_the_workers_are_freed_when_the_command_is_killed",
    ],
}


def pytest_collection_modifyitems(items):
    for reason, names in (WINE if sys.platform == "win32" else QEMU).items():
        for item in items:
            if item.originalname in names or item.name in names:
                item.add_marker(pytest.mark.skip(reason))
