"""Faults for workers. Python loads this file when a test puts its folder on PYTHONPATH.

While a file named `fault` is in the working folder, the shard of a synthesis that holds image 10
suffers the fault that the file names.
"""

import os
import signal
import sys
import time
from pathlib import Path

FAULT = Path("fault")


def sabotaged(draw):
    def shard(task):
        fault = FAULT.read_text() if 10 in task.items and FAULT.exists() else None
        if fault == "crash":
            os.kill(os.getpid(), signal.SIGUSR1)  # as deadly as SIGSEGV, and it dumps no core
        if fault == "raise":
            raise ZeroDivisionError("a secret path")
        if fault == "hang":
            time.sleep(3600)
        if fault == "fill":
            folder = Path(task.folder.store.prefix, task.folder.prefix)
            folder.mkdir(parents=True)
            (folder / "part.partial").symlink_to("/dev/full")
        output = draw(task)
        if fault == "pause":  # with its files written, and not yet committed
            Path("paused").write_text(str(os.getpid()))
            while FAULT.exists():
                task.advance(0)
                time.sleep(0.05)
        return output

    return shard


if "collarette.worker.process" in sys.orig_argv:
    from collarette.worker.kinds.synthesize import KIND

    KIND.stages.update({name: sabotaged(stage) for name, stage in KIND.stages.items()})
