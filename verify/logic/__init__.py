"""Terms, their vocabulary and claims: the statements that every engine reads. Trusted."""

from verify.logic import vocabulary

__all__ = ["vocabulary"]
