"""What a derivation says when a step does not follow."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from verify.kernel.errors import KernelError
from verify.logic.errors import InputError, Location
from verify.logic.terms import Term
from verify.notation.text import text
from verify.prove.tactics.auto import Stuck


class DerivationError(InputError):
    """A step does not follow. The message shows the goal that is left open."""


def stuck_message(stuck: Stuck, names: Mapping[Term, str]) -> str:
    remarks = dict.fromkeys(f"  {remark} {text(term, names)}" for remark, term in stuck.remarks)
    opening = f"this step does not follow; the open goal is\n  {text(stuck.goal, names)}"
    return "\n".join([opening, *(["on the way:", *remarks] if remarks else [])])


@contextmanager
def located(script: Callable[..., None]) -> Iterator[None]:
    """Give a failure the line of the script at which it arose, or else the script's last."""
    code = script.__code__
    try:
        yield
    except (InputError, KernelError, Stuck) as error:
        if isinstance(error, InputError) and error.location is not None:
            raise
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno or 0 for frame in frames if frame.filename == code.co_filename]
        last = max(line or 0 for *_, line in code.co_lines())
        cause = stuck_message(error, {}) if isinstance(error, Stuck) else str(error)
        raise DerivationError(cause, Location(code.co_filename, (lines or [last])[-1])) from None
