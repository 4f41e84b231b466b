"""Section C up to Lemma 5: move a nearly best coupling, and let its margin go to 0."""

from verify import (
    REAL,
    TRUE,
    Derivation,
    Pair,
    Term,
    Var,
    W,
    coupling,
    dist,
    exists,
    forall,
    fst,
    function,
    implies,
    inf,
    lipschitz,
    pair,
    proves,
    push,
    snd,
)
from verify.theory import convexity, images, pairs, powers, suprema, wasserstein
from verify.theory.expectation import integrate
from verify.theory.logic import below_every_multiple
from verify.theory.wasserstein import cost

from ..wasserstein_contraction import M, any_coupling

margin = Var("eps", REAL)
PLANE = Pair(M, M)
FIRST, SECOND = function(lambda z: fst(z), PLANE), function(lambda z: snd(z), PLANE)


@proves("fact-18")
def infimum(p: Derivation) -> None:
    x, x_star = p.names("x x_star")
    k = Var("k", x.sort.parts[0])
    everywhere, least = function(lambda k: TRUE, k.sort), inf(k, x(k))
    is_lower_bound = forall(k, x_star <= x(k))
    is_approached = forall(margin, exists(k, x_star + margin > x(k)), where=margin > 0)
    with p.show(forall(k, least <= x(k))) as below:
        p.qed([suprema.lower_bound(everywhere, x, p.fix("k"))])
    with p.show(implies(x_star == least, is_lower_bound & is_approached)):
        p.suppose()
        eps = p.fix("eps")
        near = suprema.nearly_least(everywhere, x, eps)
        p.exhibit(p.obtain("k", k.sort, lambda k: x(k) < least + eps, [near]))
    with p.show(implies(is_lower_bound & is_approached, x_star == least)):
        p.suppose()
        p.have(
            x_star <= least,
            [
                suprema.not_empty(everywhere, lambda k: -x(k)),
                suprema.greatest_bound(everywhere, x, x_star),
            ],
        )
        p.by_contradiction()
        too_low = p.obtain("k", k.sort, lambda k: x(k) < least, [p.assumed()(least - x_star)])
        p.qed([below(too_low)])


@proves("fact-19")
def up_to_every_margin(p: Derivation) -> None:
    a, b = p.names("a b")
    p.suppose()
    p.qed([p.assumed()((b - a) / 2)])


def both_ends(phi: Term) -> Term:
    return function(lambda z: pair(phi(fst(z)), phi(snd(z))), PLANE)


@proves("contraction-bounds-the-cost")
def integrand(p: Derivation) -> None:
    i, c, x, y, phi_x, phi_y = p.names("i c x y phi_x phi_y")
    p.have(c**i > 0)
    with p.case(dist(phi_x, phi_y) <= c * dist(x, y)):
        p.have(dist(phi_x, phi_y) ** i <= (c * dist(x, y)) ** i)
        p.have((c * dist(x, y)) ** i == c**i * dist(x, y) ** i)


@proves("coupling-moves")
def coupling_moves(p: Derivation) -> None:
    phi, c, gamma, moved, X, Y = p.names("phi c gamma gamma_moved X Y")
    for projection, law in ((FIRST, X), (SECOND, Y)):
        p.have(lipschitz(projection, 1), [pairs.projections(Var("z", PLANE))])
        marginal = p.have(push(gamma, projection) == law, [coupling])
        p.have(
            push(moved, projection) == push(law, phi),
            [
                images.compose(gamma, both_ends(phi), projection, 1),
                images.compose(gamma, projection, phi, c),
                marginal,
            ],
        )
    p.qed([coupling])


@proves("eq-62")
def after_the_map(p: Derivation) -> None:
    i, c, phi, gamma = p.names("i c phi gamma")
    gap = function(lambda z: dist(fst(z), snd(z)), PLANE)
    moved_gap = function(lambda z: dist(phi(fst(z)), phi(snd(z))), PLANE)
    shrunk = function(lambda z: 1 / c**i * moved_gap(z) ** i <= gap(z) ** i, PLANE)
    p.have(c**i > 0)
    z = Var("z", PLANE)
    with p.show(forall(z, shrunk(z))):
        z = p.fix("z")
        x, y = fst(z), snd(z)
        p.have(moved_gap(z) <= c * gap(z), [convexity.lipschitz_bound(phi, c, x, y)])
        p.qed([p.cite("contraction-bounds-the-cost", x=x, y=y, phi_x=phi(x), phi_y=phi(y))])
    p.qed([integrate(gamma, lambda z: shrunk(z))])


@proves("eq-63", "eq-64")
def change_of_variables(p: Derivation) -> None:
    p.have(p["c"] ** p["i"] > 0)
    p.qed([p.cite("eq-62")])


@proves("eq-65")
def no_better_coupling(p: Derivation) -> None:
    i, c, phi, X, Y, moved = p.names("i c phi X Y gamma_moved")
    p.have(c**i > 0)
    p.have(coupling(moved, push(X, phi), push(Y, phi)), [p.cite("coupling-moves")])
    p.qed([p.cite("eq-64"), wasserstein.at_most_cost(i, push(X, phi), push(Y, phi), moved)])


@proves("eq-66")
def margin_to_zero(p: Derivation) -> None:
    i, c, phi, X, Y = p.names("i c phi X Y")
    before, after = W(i, X, Y) ** i, 1 / c**i * W(i, push(X, phi), push(Y, phi)) ** i
    p.have(c**i > 0)
    with p.show(forall(margin, before + margin >= after, where=margin > 0)):
        eps = p.fix("eps")
        gamma = p.obtain(
            "gamma",
            any_coupling.sort,
            lambda gamma: coupling(gamma, X, Y) & (cost(gamma, i) < before + eps),
            [wasserstein.nearly_best(i, X, Y, eps)],
        )
        p.qed([p.cite("eq-65", eps=eps, gamma=gamma)])
    p.qed([p.cite("fact-19", a=before, b=after)])


@proves("eq-67")
def root(p: Derivation) -> None:
    i, c, phi, X, Y = p.names("i c phi X Y")
    before, after = W(i, X, Y), W(i, push(X, phi), push(Y, phi))
    p.have(c**i > 0)
    p.have(after**i <= c**i * before**i, [p.cite("eq-66")])
    p.have(after**i <= (c * before) ** i, [powers.power_product(c * before, c, before, i)])
    p.have(after <= c * before, [powers.base_order(after, c * before, i)])


@proves("lemma-5")
def laws_contract(p: Derivation) -> None:
    """The paper divides by c. Every larger constant serves too, which covers c = 0."""
    i, c, phi, X, Y = p.names("i c phi X Y")
    before, after = W(i, X, Y), W(i, push(X, phi), push(Y, phi))
    excess, room, t = after - c * before, (1 - c) / 2, Var("t", REAL)
    with p.show(forall(t, excess <= t * (room * before), where=(t > 0) & (t <= 1))):
        larger = p.let("c_larger", c + p.fix("t") * room)
        p.have((c < larger) & (larger < 1))
        with p.show(lipschitz(phi, larger)):
            p.unfold()
            p.qed([convexity.lipschitz_bound(phi, c, p.fix("x"), p.fix("y"))])
        p.have(after <= larger * before, [p.cite("eq-67", c=larger)])
    p.qed([below_every_multiple(excess, room * before)])
