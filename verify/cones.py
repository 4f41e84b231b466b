"""Clarabel, for the conic programmes of the prover and of the refuter."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, TypeAlias

import clarabel
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from verify.deadline import Deadline

STDERR = 2

Array: TypeAlias = NDArray[np.float64]
# With its length. A semidefinite one has its order, and holds a triangle whose entries off the
# diagonal are scaled by √2.
Cone: TypeAlias = tuple[Literal["Zero", "Nonnegative", "SecondOrder", "PSDTriangle"], int]


class Point(NamedTuple):
    """Where the solver ended. `residual` is how far that is from meeting the constraints."""

    x: Array
    residual: float
    is_optimal: bool


@contextmanager
def _unheard() -> Iterator[None]:
    """Rust prints a panic to the process's standard error before Python can catch it."""
    with open(os.devnull, "wb") as nowhere:
        kept = os.dup(STDERR)
        try:
            os.dup2(nowhere.fileno(), STDERR)
            yield
        finally:
            os.dup2(kept, STDERR)
            os.close(kept)


def minimise(
    cost: Array,
    matrix: Any,
    right: Array,
    cones: Sequence[Cone],
    deadline: Deadline,
    iterations: int = 200,
) -> Point | None:
    """The least ⟨cost, x⟩ with right − matrix·x in the cones. None if no x is in sight."""
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads = False, 1
    settings.max_iter, settings.time_limit = iterations, deadline.left
    own = [getattr(clarabel, f"{kind}ConeT")(size) for kind, size in cones]
    data = sparse.csc_matrix((len(cost), len(cost))), cost, sparse.csc_matrix(matrix), right
    try:
        with _unheard():
            found = clarabel.DefaultSolver(*data, own, settings).solve()
    except BaseException as error:  # Clarabel panics where an eigenvalue does not converge
        if type(error).__name__ != "PanicException":
            raise
        return None
    status, x = str(found.status), np.array(found.x)
    if "Infeasible" in status or not np.isfinite(x).all():
        return None
    return Point(x, found.r_prim, status in ("Solved", "AlmostSolved"))
