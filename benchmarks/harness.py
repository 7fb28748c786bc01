"""What every benchmark shares: timing a whole command, finding a peer, and a row of results."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

TWINMINE = (sys.executable, "-m", "twinmine")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the command and its children
    peak_megabytes: float  # of its largest process


class Row(NamedTuple):
    measure: str
    ours: str
    peer: str = ""


class Setting(NamedTuple):
    data: Path  # the folder that holds `data/` and `testweb/`
    scratch: Path


def measure(command: Sequence[object], **options: Any) -> Cost:
    """Run a command to its end, quietly."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    started = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], **options)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    elapsed = time.perf_counter() - started
    return Cost(elapsed, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def find_peer(program: str) -> str | None:
    path = shutil.which(program)
    if path is None:
        print(f"{program} is not on PATH, so it is left out.", file=sys.stderr)
    return path
