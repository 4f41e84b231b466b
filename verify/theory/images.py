"""Equations between push-forwards and mixtures, shown by testing them on bounded functions."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import measure
from verify.logic.sorts import REAL, Dist, Fun, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.analysis import bounded
from verify.logic.vocabulary.arithmetic import between
from verify.logic.vocabulary.functions import lipschitz
from verify.logic.vocabulary.logic import forall
from verify.logic.vocabulary.probability import (
    E,
    integrable,
    measurable,
    mixture,
    push,
    weights,
)
from verify.prove.tactics.general import use
from verify.theory.integrability import dominated
from verify.theory.sums import add_up

M, N, O = Space("M"), Space("N"), Space("O")
m, i, L = variables("m i L", REAL)
x, X = Var("x", M), Var("X", Dist(M))
phi, psi, u = Var("phi", Fun(M, N)), Var("psi", Fun(N, O)), Var("u", Fun(N, REAL))
w = Var("w", Fun(REAL, REAL))
family, images = Var("family", Fun(REAL, Dist(M))), Var("images", Fun(REAL, Dist(N)))


@lemma(
    [X, phi, u, L],
    given=[bounded(u), lipschitz(u, L), measurable(X, phi)],
    then=integrable(X, Lam(x, u(phi(x))), 1),
    automatic=True,
)
def bounded_has_mean(p: Derivation) -> None:
    """A bounded Lipschitz function of a measurable one has a mean."""
    y = Var("y", N)
    bound = p.obtain("b", REAL, lambda b: forall(y, abs(u(y)) <= b), [bounded])
    p.qed([dominated(X, Lam(x, u(phi(x))), 0, lambda x: bound, 1)])


def same_means(left: Term, right: Term) -> Term:
    """No bounded Lipschitz function tells the two laws apart."""
    test = Var("u", Fun(left.sort.parts[0], REAL))
    return forall(test, E(left, test) == E(right, test), where=bounded(test) & lipschitz(test, 1))


twice, at_once = push(push(X, phi), psi), push(X, Lam(x, psi(phi(x))))


@lemma([X, phi, psi, L], given=[lipschitz(psi, L), measurable(X, phi)], then=twice == at_once)
def compose(p: Derivation) -> None:
    """Pushing a law through two maps is pushing it through their composition."""
    with p.show(same_means(twice, at_once)):
        p.fix("u")
    p.qed([use(measure.determined, twice, at_once)])


pushed, mixed = push(mixture(m, w, family), phi), mixture(m, w, images)


@lemma(
    [m, w, family, images, phi, L],
    given=[
        weights(m, w),
        lipschitz(phi, L),
        forall(i, push(family(i), phi) == images(i), where=between(i, 1, m)),
    ],
    then=pushed == mixed,
)
def of_mixture(p: Derivation) -> None:
    """The image of a mixture is the mixture of the images."""
    p.have(between(m, 1, m), [weights])
    with p.show(same_means(pushed, mixed)):
        test = p.fix("u")
        before = Lam(x, test(phi(x)))
        with p.show(forall(i, E(family(i), before) == E(images(i), test), where=between(i, 1, m))):
            j = p.fix("j")
            p.have(E(push(family(j), phi), test) == E(images(j), test))
            p.have(E(push(family(j), phi), test) == E(family(j), before))
        p.qed([add_up(1, m, lambda i: w(i) * E(family(i), before) == w(i) * E(images(i), test))])
    p.qed([use(measure.determined, pushed, mixed)])
