"""How many threads a search may use. No answer, and no witness, depends on it."""

import os


def thread_count() -> int:
    """WORKBENCH_THREADS, or else every core that this process may use."""
    wanted = os.environ.get("WORKBENCH_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(wanted) if wanted.isdecimal() and int(wanted) else cores
