"""Room for the recursive walks over deep terms."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

# A frame that passes through C takes under 2 kB, so the limit is met before the stack ends.
# The stack is only address space until it is used.
MAX_FRAMES = 200_000
STACK_BYTES = 512 * 2**20


def with_deep_stack(work: Callable[[], T]) -> T:
    """Call `work` on a thread whose stack is large, and return or raise what it does."""
    outcome = Future[T]()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    frames, size = sys.getrecursionlimit(), threading.stack_size(STACK_BYTES)
    sys.setrecursionlimit(max(frames, MAX_FRAMES))
    try:
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        thread.join()
    finally:
        threading.stack_size(size)
        sys.setrecursionlimit(frames)
    return outcome.result()
