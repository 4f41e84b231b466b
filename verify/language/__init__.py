"""Terms, claims and papers: the statements that every engine reads."""

from verify.language import vocabulary

__all__ = ["vocabulary"]
