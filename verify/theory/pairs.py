"""The rules for a function of one point of a pair, under a coupling or independent draws."""

from verify.derive.derivation import Derivation, Reason
from verify.derive.lemmas import lemma
from verify.kernel.facts import measure
from verify.logic.sorts import REAL, Dist, Fun, Pair, Space
from verify.logic.symbols import Symbol, variables
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.functions import lipschitz
from verify.logic.vocabulary.logic import fst, snd
from verify.logic.vocabulary.probability import coupling, integrable, measurable, product
from verify.prove.tactics.general import use
from verify.theory.integrability import lipschitz_is_measurable

M, N = Space("M"), Space("N")
r, z, phi = Var("r", REAL), Var("z", Pair(M, N)), Var("phi", Fun(M, N))
X, Y = variables("X Y", Dist(M))
gamma = Var("gamma", Dist(Pair(M, M)))


@lemma([z], then=lipschitz(Lam(z, fst(z)), 1) & lipschitz(Lam(z, snd(z)), 1))
def projections(p: Derivation) -> None:
    """The projections of a product shrink distances."""
    for part in (fst, snd):
        with p.show(lipschitz(Lam(z, part(z)), 1)):
            p.unfold()
            p.qed([use(measure.pair_distance, p.fix("s"), p.fix("t"))])


joint = Var("joint", Dist(Pair(M, N)))


@lemma(
    [joint],
    then=measurable(joint, Lam(z, fst(z))) & measurable(joint, Lam(z, snd(z))),
    automatic=True,
)
def projections_are_measurable(p: Derivation) -> None:
    """The projections of a product are measurable."""
    for part in (fst, snd):
        rule = lipschitz_is_measurable(joint, Lam(z, z), Lam(z, part(z)), 1)
        p.have(measurable(joint, Lam(z, part(z))), [projections(z), rule])


def on_marginal(p: Derivation, law: Term, part: Symbol, function: Term, *reasons: Reason) -> None:
    projection = Lam(point := Var("z", law.sort.parts[0]), part(point))
    p.qed([*reasons, use(measure.image_is_integrable, law, projection, function, r)])


zz = Var("z", Pair(M, M))


@lemma(
    [gamma, X, Y, phi, r],
    given=[coupling(gamma, X, Y), integrable(X, phi, r)],
    then=integrable(gamma, Lam(zz, phi(fst(zz))), r),
    automatic=True,
)
def on_first_marginal(p: Derivation) -> None:
    """A function of the first point is as integrable as under the first law."""
    on_marginal(p, gamma, fst, phi, coupling)


@lemma(
    [gamma, X, Y, phi, r],
    given=[coupling(gamma, X, Y), integrable(Y, phi, r)],
    then=integrable(gamma, Lam(zz, phi(snd(zz))), r),
    automatic=True,
)
def on_second_marginal(p: Derivation) -> None:
    """A function of the second point is as integrable as under the second law."""
    on_marginal(p, gamma, snd, phi, coupling)


@lemma([X, Y], then=coupling(product(X, Y), X, Y), automatic=True)
def independent_coupling(p: Derivation) -> None:
    """Independent draws are a coupling."""
    p.qed([coupling, use(measure.marginals, X, Y)])


@lemma(
    [X, Y, phi, r],
    given=[integrable(X, phi, r)],
    then=integrable(product(X, Y), Lam(zz, phi(fst(zz))), r),
    automatic=True,
)
def on_first_factor(p: Derivation) -> None:
    """A function of the first of two independent draws."""
    p.qed([on_first_marginal(product(X, Y), X, Y, phi, r)])


@lemma(
    [X, Y, phi, r],
    given=[integrable(Y, phi, r)],
    then=integrable(product(X, Y), Lam(zz, phi(snd(zz))), r),
    automatic=True,
)
def on_second_factor(p: Derivation) -> None:
    """A function of the second of two independent draws."""
    p.qed([on_second_marginal(product(X, Y), X, Y, phi, r)])
