"""The kernel's one way to say no. It never uses `assert`, which `python -O` removes."""


class KernelError(Exception):
    """A rule was misapplied, or a certificate or witness does not check."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise KernelError(complaint)
