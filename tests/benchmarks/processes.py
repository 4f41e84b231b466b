"""Timing a whole process, with its workers. Linux only: memory is read from /proc."""

import os
import signal
import subprocess
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

ROOT = Path(__file__).resolve().parents[2]
WATCH_SECONDS = 0.02
# pip compiles what it installs, so both sides may keep their bytecode.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


@dataclass(frozen=True)
class Measured:
    """`memory` adds up the peaks of all processes, in MB, so a shared page counts for each."""

    wall: float
    cpu: float
    memory: float
    worker_memory: float
    output: str
    stopped: bool

    def __str__(self):
        more = "> " if self.stopped else ""
        return f"{more}{self.wall:.2f} s, {self.cpu:.2f} s CPU, {self.memory:.0f} MB"


def measure(*command, repeats=1, limit=300):
    """The run with the median wall time. One that takes `limit` seconds is stopped."""
    runs = sorted((_once(command, limit) for _ in range(repeats)), key=lambda run: run.wall)
    return runs[repeats // 2]


def _once(command, limit):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        peaks, ended, start = {}, threading.Event(), monotonic()
        process = subprocess.Popen(
            [*map(str, command)], stdout=output, stderr=errors, cwd=ROOT, env=ENVIRONMENT
        )

        def watch():
            while not ended.wait(WATCH_SECONDS):
                _note_peaks(process.pid, peaks)
                if monotonic() - start > limit:
                    os.kill(process.pid, signal.SIGKILL)
                    return

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = monotonic() - start, os.waitstatus_to_exitcode(status)
        ended.set()
        watcher.join()
        output.seek(0)
        errors.seek(0)
        text, stopped = output.read(), wall > limit
        if not (text or stopped):
            raise SystemExit(f"{' '.join(process.args)} failed:\n{errors.read()}")
    # The system knows the exact peak of the largest process, which the last look may have missed.
    largest = max(peaks, key=peaks.get, default=process.pid)
    peaks[largest] = max(peaks.get(largest, 0), usage.ru_maxrss / 1024)
    worker = max((peak for pid, peak in peaks.items() if pid != process.pid), default=0)
    cpu = usage.ru_utime + usage.ru_stime
    return Measured(wall, cpu, sum(peaks.values()), worker, text, stopped)


def _note_peaks(pid, peaks):
    with suppress(OSError, IndexError):  # it may have just ended
        status = Path(f"/proc/{pid}/status").read_text()
        peaks[pid] = int(status.split("VmHWM:")[1].split()[0]) / 1024
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            _note_peaks(int(child), peaks)
