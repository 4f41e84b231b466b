"""The parts of the search for a potential by a semidefinite programme."""

from fractions import Fraction

import numpy as np
import pytest

from verify.deadline import Deadline
from verify.kernel.normal import normal
from verify.logic.affine import ONE
from verify.logic.sorts import REAL, VEC
from verify.logic.symbols import variables
from verify.logic.terms import Num
from verify.logic.vocabulary.arithmetic import dot, norm
from verify.notation.text import text
from verify.prove.theorems import numerics
from verify.prove.theorems.algebra import written
from verify.prove.theorems.forms import with_squares
from verify.prove.theorems.units import Units
from verify.prove.theorems.weights import Implication, simplest

k, L, mu, eta, weight = variables("k L mu eta weight", REAL)
x, g = variables("x g", VEC)


def is_a_square(constant, *parts):
    """constant + Σ pᵢ·partᵢ is positive semidefinite."""
    nothing = np.zeros((0, 2, 2))
    return Implication(np.array([constant, *parts], float), nothing, nothing, np.zeros((0, 2)), 2)


def test_a_tight_number_is_found_exactly():
    above = is_a_square([[1, 1.5], [1.5, 0]], [[0, 0], [0, 1]])  # p ≥ 9/4
    below = is_a_square([[1, 0], [0, 2.25]], [[0, 0], [0, -1]])  # p ≤ 9/4
    assert next(simplest([above, below], [0], Deadline.after(60))) == [Fraction(9, 4)]


def test_a_number_of_higher_rank_is_left_out_if_it_can_be():
    either = is_a_square([[1, 0], [0, -1]], [[0, 0], [0, 5]], [[0, 0], [0, 1]])
    assert next(simplest([either], [1, 0], Deadline.after(60)))[0] == 0


def test_no_numbers_are_offered_where_none_will_do():
    never = is_a_square([[-1, 0], [0, 1]], [[0, 0], [0, 1]])
    assert list(simplest([never], [0], Deadline.after(60))) == []


def test_a_panic_of_the_solver_only_leaves_no_numbers(monkeypatch):
    class PanicException(BaseException):
        pass

    def panic(*_):
        raise PanicException("Eigval error")

    monkeypatch.setattr("clarabel.DefaultSolver", panic)
    always = is_a_square([[1, 0], [0, 1]], [[0, 0], [0, 1]])
    assert list(simplest([always], [0], Deadline.after(60))) == []


def test_a_weight_has_the_unit_that_its_term_lacks():
    formulas = [norm(x - g / L) ** 2 <= weight * norm(g) ** 2, mu <= L]
    (products,) = Units(list(map(normal, formulas))).products([L, mu], [weight])
    assert {text(product) for product in products} == {"1/L^2", "1/(L*mu)", "1/mu^2"}


def test_the_samples_meet_the_assumptions_and_come_near_their_edge():
    facts = [normal(fact) for fact in (eta * L <= 1, mu == L / 4)]
    values = numerics.sample([eta, L, mu], facts, frozenset(), k, range(8))
    assert values[k].tolist() == list(range(8))
    assert values[mu] == pytest.approx(values[L] / 4)
    assert 0.8 < max(values[eta] * values[L]) <= 1


def test_a_square_is_completed_only_where_that_is_shorter():
    squares = {normal(norm(x) ** 2): ONE, normal(norm(g) ** 2): k**2}
    whole = squares | {normal(dot(x, g)): -2 * k}
    assert text(written(with_squares(whole))) == "norm(x - k*g)^2"
    other = squares | {normal(dot(x, g)): Num(1)}
    assert with_squares(other).keys() == other.keys()
