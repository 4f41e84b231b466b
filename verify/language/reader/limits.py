"""Limits on what a file may ask for. Each is far above real use and cheap to check."""

from __future__ import annotations

from dataclasses import dataclass

from verify.logic.errors import InputError

MAX_FILE_BYTES = 4_000_000  # tens of thousands of claims
MAX_STATEMENT_CHARACTERS = 100_000
MAX_ERRORS = 100  # that one run reports of one file
MAX_BRACKETS = 100  # open at once
MAX_BLOCKS = 8  # within each other
MAX_RANGES = 20  # at the end of one line
MAX_NESTING = 200  # operators within operators; reading takes up to four Python frames for each
MAX_DEPTH = 2_000  # of a term with its lets written out; a gradient step adds three
MAX_VARIABLES = 2_000  # in one context, where every claim carries them all
MAX_ASSUMPTIONS = 2_000  # likewise
MAX_STEPS = 1_000  # in one range
MAX_INDEX = 1_000_000
MAX_POINTS = 500  # of one function in one claim; a proof may compare every pair
MAX_LITERAL_CHARACTERS = 1_000
MAX_EXPONENT = 10_000  # after ^, and after the e of a number
MAX_DIGITS = 100_000  # of an exact constant; 0.999^10000 has 30,000
MAX_DEGREE = 1_000_000  # of a product written out, where each digit of a constant counts as one
MAX_LOG_MAGNITUDE = 999_999_999  # of a constant such as exp(exp(20)), which is never written out

# Ranges, lets and powers make a short text stand for a large term. This bounds the total, in
# units of about a microsecond.
MAX_WORK = 5_000_000


@dataclass
class Budget:
    """The work that a file has left."""

    left: int = MAX_WORK

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise InputError(
                "with its ranges, lets and powers written out this file is too large; split it"
            )
