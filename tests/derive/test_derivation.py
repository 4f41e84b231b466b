import pytest

from verify.derive.run import DerivationError, derive
from verify.kernel.normal import normal
from verify.kernel.obligation import obligation
from verify.kernel.theorem import label
from verify.logic.claims import Claim
from verify.logic.sorts import REAL, VEC, Dist, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.analysis import iterate, summation
from verify.logic.vocabulary.arithmetic import dot, natural, norm
from verify.logic.vocabulary.functions import differentiable
from verify.logic.vocabulary.logic import exists, forall
from verify.logic.vocabulary.probability import E, moment
from verify.models.fingerprints import fingerprint
from verify.prove.tactics.matching import Binding, match
from verify.store import proofs
from verify.store.lemmas import replay
from verify.theory.expectation import integrate

a, b, n, x = variables("a b n x", REAL)
u, v = variables("u v", VEC)
F, D = Var("F", Fun(REAL, REAL)), Var("D", Dist(VEC))
GAUSS = Claim((n,), (natural(n),), summation(1, n, lambda i: i) == n * (n + 1) / 2)


def proved(claim, script, resolve=None):
    derived = derive(script, claim, resolve)
    assert derived.theorem.conclusion is obligation(claim).formula
    assert not derived.theorem.hypotheses
    return derived


def test_induction_on_a_variable_of_the_claim():
    theorem = proved(GAUSS, lambda p: p.induct(n)).theorem
    assert "logic.induction" in theorem.relies_on
    assert replay(proofs.dump(theorem), None).conclusion is theorem.conclusion


def test_induction_needs_its_base():
    claim = Claim((n,), (natural(n),), summation(1, n, lambda i: i) == n * (n + 1) / 2 + 1)
    with pytest.raises(DerivationError):
        derive(lambda p: p.induct(n), claim, None)


def test_an_invariant_of_a_recursion():
    shrinks = forall(x, (F(x) >= 0) & (F(x) <= x), where=x >= 0)
    claim = Claim((F, n), (shrinks, natural(n)), (iterate(F, n, 1) >= 0) & (iterate(F, n, 1) <= 1))

    def script(p):
        with p.show(forall(x, (iterate(F, x, 1) >= 0) & (iterate(F, x, 1) <= 1), where=natural(x))):
            p.induct("k")

    proved(claim, script)


def test_obtain_and_exhibit():
    claim = Claim((F,), (exists(x, F(x) > 2),), exists(x, F(x - 1) > 1))

    def script(p):
        p.exhibit(p.obtain("y", REAL, lambda y: F(y) > 2) + 1)

    assert [step["verb"] for step in proved(claim, script).outline] == ["obtain", "exhibit", "qed"]


def test_integrability_needs_no_step():
    claim = Claim(
        (D, v),
        (moment(D, 2),),
        2 * dot(E(D, Lam(u, u)), v) <= E(D, Lam(u, norm(u) ** 2)) + norm(v) ** 2,
    )
    reason = integrate(D, lambda u: 2 * dot(u, v) <= norm(u) ** 2 + norm(v) ** 2)
    proved(claim, lambda p: p.qed([reason]))
    with pytest.raises(DerivationError):
        derive(lambda p: p.qed([reason]), Claim((D, v), (moment(D, 1),), claim.conclusion), None)


def test_a_wrong_step_fails_at_its_line_and_shows_its_goal():
    def script(p):
        p.have(a * a >= 0)
        p.have(a * b >= 0)
        p.have(b * b >= 0)

    with pytest.raises(DerivationError, match=r"open goal is\s+0 <= a\*b") as failure:
        derive(script, Claim((a, b), (), a * a + b * b >= 0), None)
    assert failure.value.location.line == script.__code__.co_firstlineno + 2


def test_the_outline_keeps_the_steps_that_were_used_and_says_what_they_cite():
    gauss = label("gauss", derive(lambda p: p.induct(n), GAUSS, None).theorem)
    claim = Claim((n,), (natural(n),), summation(1, n, lambda i: i) >= 0)

    def script(p):
        p.have(n + 1 > n / 2)
        p.have(GAUSS.conclusion, [p.cite("gauss")], because="by Gauss")

    derived = proved(claim, script, lambda id: (GAUSS, gauss))
    first, last = derived.outline
    assert (first["cites"], first["because"], last["steps"]) == (["gauss"], "by Gauss", [1])
    assert "gauss" in derived.theorem.lemmas


def test_a_hole_applied_to_a_bound_variable_fits_any_term_in_it():
    pattern = normal(Lam(u, Var("?a", REAL) * Var("?f", Fun(VEC, REAL))(u)))
    binding = match(pattern, normal(Lam(v, b * norm(v))), Binding())
    assert binding.values["?a"] is b
    assert binding.values["?f"] is normal(Lam(u, norm(u)))
    assert match(pattern, normal(Lam(v, norm(v) * b)), Binding()) is None


def test_fingerprints_see_through_algebra_under_binders():
    def mark(body):
        return fingerprint(normal(E(D, Lam(u, body))))

    assert mark(norm(u - v) ** 2) == mark(dot(u, u) - 2 * dot(v, u) + norm(v) ** 2)
    assert mark(norm(u - v) ** 2) != mark(norm(u + v) ** 2)


@pytest.mark.parametrize("point", [x, u], ids=["line", "space"])
def test_a_lemma_about_vectors_applies_where_only_its_binder_shows_the_sort(point):
    proved(Claim((a,), (), differentiable(Lam(point, a))), lambda p: None)
