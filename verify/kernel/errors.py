"""How the kernel says no, and that it cannot tell. It never uses `assert`, which `-O` removes."""


class KernelError(Exception):
    """A rule was misapplied, or a certificate or witness does not check."""


class Undecided(Exception):
    """The evaluator cannot tell. This says nothing about the claim."""

    nearness = 0


class Imprecise(Undecided):
    """Enclosures overlap, so a higher precision may tell."""

    nearness = 1


class Tie(Imprecise):
    """The formula is true if sides of <= or == whose enclosures overlap are in fact equal."""

    nearness = 2


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise KernelError(complaint)
