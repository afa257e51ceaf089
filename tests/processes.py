import time
from contextlib import suppress

import psutil


def wait_until_gone(process):
    """An orphan stays a zombie where, as in a container, nobody reaps it."""
    deadline = time.monotonic() + 60
    with suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)
