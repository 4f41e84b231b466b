"""Averaging independent draws does not raise a convex cost."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import measure
from verify.logic.sorts import REAL, VEC, Dist, Fun, Pair
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Term, TermLike, Var
from verify.logic.vocabulary.arithmetic import ZERO, integer
from verify.logic.vocabulary.functions import convex, smooth
from verify.logic.vocabulary.logic import forall, fst, snd
from verify.logic.vocabulary.probability import E, average, coupling, dirac, moment, product
from verify.prove.tactics.general import use
from verify.theory.expectation import integrate
from verify.theory.logic import iterate_step
from verify.theory.moments import plus_draw, sum_of_draws

k, L, t = variables("k L t", REAL)
v, w = variables("v w", VEC)
D, f, z = Var("D", Dist(VEC)), Var("f", Fun(VEC, REAL)), Var("z", Pair(VEC, VEC))


def cost(total: Term, count: TermLike) -> Term:
    """The mean of f at a sum of `count` draws, divided by their number."""
    return E(total, Lam(v, f(v / count)))


@lemma(
    [D, k, f, L],
    given=[integer(k), k >= 1, moment(D, 2), convex(f), smooth(f, L)],
    then=E(average(D, k), f) <= E(D, f),
)
def no_worse(p: Derivation) -> None:
    """Jensen's inequality for the average of k draws."""
    chord = p.have(
        forall(
            [v, w, t],
            f(t * v + (1 - t) * w) <= t * f(v) + (1 - t) * f(w),
            where=(t >= 0) & (t <= 1),
        ),
        [convex],
    )
    fubini = use(measure.fubini, dirac(ZERO), D, Lam(z, f((fst(z) + snd(z)) / 1)))
    alone = p.have(Lam(v, f((ZERO + v) / 1)) == f)
    first = p.have(cost(plus_draw(dirac(ZERO), D), 1) == E(D, f), [fubini, alone])
    one_draw = p.have(
        sum_of_draws(D, 1) == plus_draw(dirac(ZERO), D),
        [iterate_step(sum_of_draws(D, 0).args[0], 0, dirac(ZERO))],
    )
    with p.show(cost(sum_of_draws(D, k), k) <= E(D, f)):
        n = p.induct(k, base=[one_draw, first], start=1)
        before, share = sum_of_draws(D, n), n / (n + 1)
        p.have(moment(before, 2) & coupling(product(before, D), before, D))
        with p.show(
            forall([v, w], f((v + w) / (n + 1)) <= share * f(v / n) + (1 - share) * f(w))
        ) as split:
            x, y = p.fix("x"), p.fix("y")
            p.qed([chord(x / n, y, share)])
        mixed = integrate(
            product(before, D),
            lambda z: (
                f((fst(z) + snd(z)) / (n + 1)) <= share * f(fst(z) / n) + (1 - share) * f(snd(z))
            ),
        )
        p.have(
            cost(plus_draw(before, D), n + 1) <= share * cost(before, n) + (1 - share) * E(D, f),
            [mixed, split],
        )
    p.have(moment(sum_of_draws(D, k), 2))
    p.qed([average])
