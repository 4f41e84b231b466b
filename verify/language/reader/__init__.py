"""The reader of `.claims` files. They are data: nothing in one is ever run as code."""

from verify.language.reader.statements import parse_claims, read_claims

__all__ = ["parse_claims", "read_claims"]
