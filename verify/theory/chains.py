"""One step of a chain that applies one of m maps, chosen uniformly."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.logic.sorts import REAL, Dist, Fun, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.analysis import iterate, summation
from verify.logic.vocabulary.arithmetic import between, integer, natural
from verify.logic.vocabulary.logic import forall
from verify.logic.vocabulary.probability import E, integrable, measurable, mixture, moment, push
from verify.theory.expectation import integrate, of_finite_sum
from verify.theory.sums import add_up

m, i, order = variables("m i order", REAL)
x, D = Var("x", Space("M")), Var("D", Dist(Space("M")))
other, move = Var("X", D.sort), Var("move", Fun(D.sort, D.sort))
maps = Var("maps", Fun(REAL, Space("M"), Space("M")))
h, bound = variables("h bound", Fun(Space("M"), REAL))

stepped = mixture(m, lambda i: 1 / m, lambda i: push(D, maps(i)))
after = Lam(x, 1 / m * summation(1, m, lambda i: h(maps(i, x))))
well_posed = [
    integer(m),
    m >= 1,
    forall(
        i,
        measurable(D, maps(i)) & integrable(D, Lam(x, h(maps(i, x))), 1),
        where=between(i, 1, m),
    ),
]


@lemma([m, maps, D, h], given=well_posed, then=E(stepped, h) == E(D, after))
def after_one_step(p: Derivation) -> None:
    """The mean after a step is the mean of the average over the maps."""
    pulled_back = add_up(1, m, lambda i: E(push(D, maps(i)), h) == E(D, Lam(x, h(maps(i, x)))))
    p.qed([pulled_back, of_finite_sum(D, 1, m, lambda i, x: h(maps(i, x)))])


@lemma(
    [m, maps, D, h, bound],
    given=[*well_posed, stepped == D, integrable(D, bound, 1), forall(x, after(x) <= bound(x))],
    then=E(D, h) <= E(D, bound),
)
def drift(p: Derivation) -> None:
    """Under a stationary law, a bound on a function after one step bounds the function."""
    p.have(E(stepped, h) == E(D, h))
    p.qed([after_one_step(m, maps, D, h), integrate(D, lambda x: after(x) <= bound(x))])


@lemma(
    [m, maps, D, h, bound],
    given=[
        *well_posed,
        stepped == D,
        integrable(D, bound, 1),
        forall([i, x], h(maps(i, x)) <= bound(x), where=between(i, 1, m)),
    ],
    then=E(D, h) <= E(D, bound),
)
def sure_drift(p: Derivation) -> None:
    """The same, for a bound that holds whichever map is chosen."""
    with p.show(forall(x, after(x) <= bound(x))):
        y = p.fix("x")
        p.qed([add_up(1, m, lambda i: h(maps(i, y)) <= bound(y))])
    p.qed([drift(m, maps, D, h, bound)])


@lemma(
    [move, m, D, order],
    given=[
        natural(m),
        moment(D, order),
        forall(other, moment(move(other), order), where=moment(other, order)),
    ],
    then=integrable(iterate(move, m, D), Lam(x, x), order),
    automatic=True,
)
def moments_are_kept(p: Derivation) -> None:
    """A moment that every step keeps is there after any number of steps."""
    with p.show(moment(iterate(move, m, D), order)):
        p.induct(m)
    p.qed([moment])
