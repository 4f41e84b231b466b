"""A process that does some work for its parent, can be killed at any time, and ends with it.

It is forked on Linux. Windows has no fork, and on macOS the system's libraries do not survive one,
so there it is a new interpreter. `multiprocessing.Process` serves for neither: it cannot be started
from a user's own worker, and it runs the user's script again.
"""

from __future__ import annotations

import gc
import io
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Client, Connection, Listener, Pipe
from typing import Any, NoReturn, TypeAlias

from verify.deadline import Deadline
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.terms import Term
from verify.runner.stack import with_deep_stack
from verify.store.terms import packed, unpacked_claim, unpacked_term

Work: TypeAlias = Callable[[Connection], None]

# A solver may keep Python from noticing that the parent has gone. Then the system ends the worker,
# this long after the parent would have.
ORPHAN_SECONDS = 10
LONGEST_ALARM_SECONDS = 2**31 - 1
# Terms and polynomials are many and long-lived, so collecting at the usual 700 finds little.
ALLOCATIONS_PER_COLLECTION = 50_000
# Each worker has one core; threads of a numerical library would only fight over it.
THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "RAYON")

_ENTRY = f"import {__name__} as worker; worker.serve_parent()"
_running: set[Worker] = set()


class Worker:
    """The parent's end. It holds a pipe open, and the worker ends when that closes."""

    def __init__(self, work: Work) -> None:
        self.heard = 0
        self._process: subprocess.Popen[bytes] | None = None
        if sys.platform == "linux" and hasattr(os, "fork"):
            self._fork(work)
        else:
            self._spawn(work)
        _running.add(self)

    @property
    def alive(self) -> bool:
        """Of one that is idle, and so has nothing to say."""
        with suppress(OSError):
            return not self.connection.poll()
        return False

    def stop(self) -> str:
        """Kill the process, and say how it ended."""
        if self in _running:
            _running.remove(self)
            if self._process:
                self._process.kill()
                self._status = self._process.wait()
            else:
                self._status = 0
                with suppress(ProcessLookupError, ChildProcessError):  # the host may reap children
                    os.kill(self._pid, signal.SIGKILL)
                    self._status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
            self._let_go()
        return f"signal {-self._status}" if self._status < 0 else f"exit status {self._status}"

    def _let_go(self) -> None:
        self.connection.close()
        self._lifeline.close()

    def _fork(self, work: Work) -> None:
        self.connection, theirs = Pipe()
        lifeline, held = os.pipe()
        self._lifeline: Any = io.FileIO(held, "w")
        self._pid = os.fork()
        if self._pid == 0:
            for worker in (self, *_running):
                worker._let_go()
            _running.clear()
            _serve(work, theirs, lifeline)
        theirs.close()
        os.close(lifeline)

    def _spawn(self, work: Work) -> None:
        parcel, key = with_deep_stack(lambda: _pickled(work)), os.urandom(32)
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command = [sys.executable, "-P", "-c", _ENTRY]
        self._process = process = subprocess.Popen(command, env=environment, **pipes)
        self._lifeline = process.stdin
        try:
            pickle.dump((key, parcel), self._lifeline)
            self._lifeline.flush()
            with process.stdout or io.BytesIO() as answer:
                address = pickle.load(answer)
        except (EOFError, OSError):
            process.kill()
            raise InputError(f"a worker could not start (exit status {process.wait()})") from None
        self.connection = Client(address, authkey=key)


def serve_parent() -> NoReturn:
    """In a new interpreter: load the work, and only then say where to connect."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)
        tune_process()
        key, parcel = pickle.load(sys.stdin.buffer)
        work = with_deep_stack(lambda: pickle.loads(parcel))
        listener = Listener(authkey=key)
        pickle.dump(listener.address, answer)
    _watch(sys.stdin.fileno())
    with listener:
        connection = listener.accept()
    _serve(work, connection, None)


def outlive_parent_until(limit: float | None) -> None:
    """In a worker: have the system end it soon after `limit`, in case the parent has gone."""
    if hasattr(signal, "alarm"):
        seconds = 0 if limit is None else math.ceil(Deadline(limit).left) + ORPHAN_SECONDS
        signal.alarm(min(seconds, LONGEST_ALARM_SECONDS))


def tune_process() -> None:
    """Collect garbage seldom, and keep the numerical libraries to one thread."""
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in THREAD_VARIABLES})


def _watch(lifeline: int) -> None:
    def end_with_parent() -> None:
        os.read(lifeline, 1)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _serve(work: Work, connection: Connection, lifeline: int | None) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
        if hasattr(signal, "SIGALRM"):
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
        if lifeline is not None:
            _watch(lifeline)
        os.dup2(2, 1)  # standard output belongs to the report
        sys.stdout = sys.stderr
        sys.set_int_max_str_digits(0)  # exact constants may be longer than Python prints by default
        gc.freeze()  # what is loaded stays, and after a fork its pages stay shared
        tune_process()
        with suppress(EOFError, ConnectionError):
            with_deep_stack(lambda: work(connection))
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)  # a forked worker must never return into its parent's code


def _pickled(work: Work) -> bytes:
    """A section made in memory holds terms, and its examples hold Python functions."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            if isinstance(value, Claim | Term):
                unpacked = unpacked_claim if isinstance(value, Claim) else unpacked_term
                return unpacked, (packed(value),)
            return super().reducer_override(value)

    with io.BytesIO() as parcel:
        Pickler(parcel).dump(work)
        return parcel.getvalue()
