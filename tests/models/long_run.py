"""The long-run reward of a finite Markov chain by linear algebra, to compare limits with."""

from fractions import Fraction

from verify.witness.evaluation.algebra import combined, diagonal, solve


def average_value(rows, rewards):
    """From each state: the g of g = Pg and g + h = R + Ph."""
    identity, zeros = diagonal(Fraction(1), len(rows)), [Fraction(0)] * len(rows)
    leaving = combined(identity, Fraction(-1), rows)
    system = [row + zeros for row in leaving]
    system += [unit + row for unit, row in zip(identity, leaving, strict=True)]
    return solve(system, [*zeros, *rewards])[: len(rows)]
