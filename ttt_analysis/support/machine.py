"""What this computer has to offer."""

import os
from contextlib import suppress
from pathlib import Path


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def free_memory() -> int:
    import psutil

    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # A container's limit is not what the host reports.
        return min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return free
