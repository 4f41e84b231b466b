"""The numerical and algebraic parts of the search, each against something independent."""

from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq_mpoly_ctx

from verify.deadline import Deadline
from verify.kernel.branch import Branch
from verify.kernel.certificate import Arithmetic, Given
from verify.kernel.lifting import Lifting
from verify.kernel.normal import normal
from verify.logic.sorts import REAL
from verify.logic.symbols import variables
from verify.prove.sdp import solver
from verify.prove.sdp.algebra import Table, null_space, pair
from verify.prove.sdp.bounds import Bound
from verify.prove.sdp.faces import Face, Span
from verify.prove.sdp.fitting import polynomial_vectors
from verify.prove.sdp.region import Region
from verify.prove.sdp.rounding import NumberField, simplest
from verify.prove.sdp.sampling import sample
from verify.prove.sdp.squares import decomposed

RING = fmpq_mpoly_ctx.get(("p", 2), "degrevlex")
p, q = RING.gens()
ONE = RING.constant(1)
s, t = NAMES = tuple(variables("s t", REAL))
LATER = Deadline.after(3600)
PLANE = Region(RING, NAMES, LATER)
RATIONALS = NumberField(PLANE, set(), np.zeros(2))


def orthonormal(members):
    return np.linalg.qr(members.swapaxes(1, 2))[0].swapaxes(1, 2)


def test_the_margin_of_one_matrix_is_its_least_eigenvalue():
    matrices = np.random.default_rng(0).normal(size=(8, 4, 4))
    matrices = matrices + matrices.swapaxes(1, 2) + 4 * np.eye(4)
    basis = orthonormal(solver.pack(matrices, np.zeros((8, 0)))[:, None])
    found = solver.maximise_margin(basis, 4, LATER, every=True, gap=1e-6)
    least = np.linalg.eigvalsh(matrices)[:, 0] / np.trace(matrices, axis1=1, axis2=2)
    assert (least < 0).any() and (least > 0).any()
    assert (found.lower <= least + 1e-10).all() and (least <= found.upper + 1e-10).all()
    assert np.allclose(found.lower[least > 0], least[least > 0], rtol=1e-5)


def test_the_null_vector_of_a_tight_problem_has_nine_digits():
    random = np.random.default_rng(1)
    null = np.array([3.0, -1.0, 2.0, 1.0]) / np.sqrt(15)
    members = random.normal(size=(4, 4, 4))
    members = members + members.swapaxes(1, 2)
    members -= (members @ null @ null)[:, None, None] * np.outer(null, null)
    members[0] = np.eye(4) - np.outer(null, null)
    basis = orthonormal(solver.pack(members, np.zeros((4, 0)))[None])
    found = solver.maximise_margin(basis, 4, LATER, every=True)
    dual, _ = solver.unpack(found.final.dual[0], 4)
    assert abs(found.upper[0]) < solver.TIGHT
    assert np.abs(dual - np.outer(null, null)).max() < 1e-9


def test_samples_are_inside_a_thin_region_and_reach_its_boundary():
    bounds = [p, q - 1000 * p, 1001 * p - q]
    points = sample(bounds, [], 2).all
    assert (Table(bounds)(points) > 0).all()
    ratios = points[:, 1] / points[:, 0]
    assert ratios.min() < 1000.1 and ratios.max() > 1000.9


def test_samples_meet_an_equation_and_an_empty_region_has_none():
    points = sample([p], [p**2 - q**2 - 1], 2).all
    assert np.allclose(points[:, 0], np.hypot(1, points[:, 1]))
    assert sample([p - q, q - p], [], 2) is None


def test_a_polynomial_vector_is_recovered_from_its_directions():
    points = np.random.default_rng(2).uniform(0.1, 2, size=(40, 2))
    truth = [ONE, 2 * p * q + 1, (1 - p) ** 2 / 3]
    normals = np.linalg.svd(Table(truth)(points)[:, None])[2][:, 1:]
    [found] = polynomial_vectors(normals, points, {0, 1}, RATIONALS)
    assert [found[i] / found[0] for i in range(3)] == truth
    irrational = np.stack([np.ones(40), np.sqrt(points[:, 0] + points[:, 1] ** 3)], axis=1)
    assert polynomial_vectors(irrational[:, None], points, {0, 1}, RATIONALS) == []


def test_numbers_are_recognised_only_if_chance_does_not_explain_them():
    assert simplest(0.3334, 1e-3) == Fraction(1, 3)
    assert RATIONALS.recognised(np.array([1 / 81 + 1e-11, 1e-7])) == {0: ONE / 81}
    assert RATIONALS.recognised(np.array([np.sqrt(2)])) is None
    roots = NumberField(Region(RING, NAMES, LATER, (), (p**2 - 2,)), {0}, np.sqrt([2, 0]))
    assert roots.recognised(np.array([(1 + 2 * np.sqrt(2)) / 7])) == {0: (1 + 2 * p) / 7}


def test_a_tiny_negative_number_is_rounded_to_any_tolerance():
    value = -8.885486039481256e-10
    assert abs(simplest(value, 1e-18) - value) <= 1e-18


def test_the_null_space_solves_its_conditions():
    conditions = [{0: p, 1: q, 2: ONE}, {1: p + 1, 3: q}, {0: p, 1: q + p + 1, 2: ONE, 3: q}]
    basis = null_space(conditions, range(4), RING, PLANE.simplify)
    assert len(basis) == 2 and 0 in basis
    assert all(pair(form, v, RING).is_zero() for form in conditions for v in basis.values())


def test_squares_add_up_to_their_matrix():
    upper = {(0, 0): p + 1, (0, 1): q, (1, 1): p * q, (1, 2): ONE, (2, 2): q - 3}
    squares, at = decomposed(upper, PLANE), (5, 7)
    for i in range(3):
        for j in range(i, 3):
            total = sum(
                (s.above * s.combination[i] * s.combination[j])(*at) / s.below(*at)
                for s in squares
                if {i, j} <= s.combination.keys()
            )
            assert total == upper.get((i, j), 0 * ONE)(*at)
    assert decomposed({(0, 1): p, (1, 1): ONE * 0}, PLANE) is None


@pytest.mark.parametrize(
    ("poly", "strict", "holds"),
    [
        (2 - p - q, False, True),
        (2 - p - q, True, False),
        (1 - p * q, False, True),
        (p**2 - 3 * p + 3, True, True),
        (4 * p**2 - 4 * p + 1 + q, False, True),
        (2 * p - 1, False, False),
    ],
)
def test_a_sign_proof_has_the_value_and_the_sign_that_it_claims(poly, strict, holds):
    relations = {
        normal(f): bound
        for f, bound in ((s >= 0, p), (s <= 1, 1 - p), (t >= 0, q), (t <= 1, 1 - q))
    }
    square = PLANE.given(*(Bound(bound, Given(f), False) for f, bound in relations.items()))
    found = square.sign(poly, strict=strict)
    assert (found is not None) == holds
    if found is not None:
        arithmetic = Arithmetic(Branch((f, True) for f in relations), Lifting(NAMES, {}))
        value, signs = arithmetic.checked(found.proof)
        assert value.numerator == poly * value.denominator
        assert signs <= ({1} if strict else {0, 1})


def test_a_face_whose_members_are_all_rounding_errors_has_no_solution(monkeypatch):
    nothing = np.zeros((3, 0, 1))
    monkeypatch.setattr(Face, "span", Span(nothing, nothing, elements=[], signed=[0]))
    monkeypatch.setattr(Face, "strict", [0])
    assert Face(None, (), ()).solve(LATER) is None
