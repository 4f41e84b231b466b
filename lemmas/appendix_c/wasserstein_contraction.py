"""Section C: contractions of a space give contractions of its laws, and so do their mixtures."""

from verify import (
    REAL,
    TRUE,
    Dist,
    E,
    Fun,
    Pair,
    Scope,
    Section,
    Set,
    Space,
    Term,
    Var,
    W,
    between,
    coupling,
    dist,
    exists,
    forall,
    fst,
    function,
    has_sup,
    implies,
    inf,
    lipschitz,
    mixture,
    moment,
    pair,
    push,
    snd,
    summation,
    weights,
)

paper = Section("C", "Wasserstein metrics and contractions")

M = Space("M")
any_coupling = Var("gamma", Dist(Pair(M, M)))


def cost(gamma: Term, order: Term | int) -> Term:
    """∫ d(x, y)^order dγ(x, y)."""
    return E(gamma, lambda z: dist(fst(z), snd(z)) ** order)


with paper.fact(18, "The infimum is the lower bound that is nearly reached") as fact:
    x = fact.variable("x", Fun(Set("X"), REAL))  # the set X is the set of the numbers x(k)
    x_star = fact.real("x_star")
    k, eps = Var("k", Set("X")), Var("eps", REAL)
    fact.assume(has_sup(function(lambda k: TRUE, k.sort), lambda k: -x(k)))
    is_infimum, is_lower_bound = x_star == inf(k, x(k)), forall(k, x_star <= x(k))
    nearly_reached = exists(k, x_star + eps > x(k))
    fact.states(
        None, is_infimum == (is_lower_bound & forall(eps, nearly_reached, where=eps > 0))
    ).tested_through(implies(is_infimum, is_lower_bound & nearly_reached), assuming=[eps > 0])

with paper.fact(19, "What holds up to every ε holds") as fact:
    a, b = fact.real("a"), fact.real("b")
    fact.states(None, implies(forall(eps, a + eps >= b, where=eps > 0), a >= b)).tested_through(
        a + (b - a) / 2 < b, assuming=[a < b]
    )

with paper.lemma(5, "A contraction of points is a contraction of laws", uses=[18, 19]) as lemma:
    i, c = lemma.real("i", positive=True), lemma.real("c", nonnegative=True)
    lemma.assume(c < 1)
    any_points = lemma.case(c > 0)
    phi = lemma.variable("phi", Fun(M, M), lipschitz(c))
    X, Y = lemma.distribution("X", M, order=i), lemma.distribution("Y", M, order=i)
    before, after = W(i, X, Y), W(i, push(X, phi), push(Y, phi))
    lemma.states(None, after <= c * before).example(
        "attains", i=2, c=0.5, phi=lambda x: x / 2, X=[0], Y=[-2, 2]
    )

    with any_points as part:
        x, y = part.variable("x", M), part.variable("y", M)
        phi_x, phi_y = part.variable("phi_x", M), part.variable("phi_y", M)
        needed = 1 / c**i * dist(phi_x, phi_y) ** i <= dist(x, y) ** i
        part.claim(
            "contraction-bounds-the-cost",
            implies(c * dist(phi_x, phi_y) <= dist(x, y), needed),
            "The contraction bounds the integrand of (62)",
        ).erratum(
            "c stands on the wrong side. The printed inequality is true, but too weak for (62).",
            repair=implies(dist(phi_x, phi_y) <= c * dist(x, y), needed),
            severity="misprint",
        )

    with lemma.case() as proof:
        gamma = proof.distribution("gamma", Pair(M, M))
        proof.assume(coupling(gamma, X, Y))
        moved = proof.let("gamma_moved", push(gamma, lambda z: pair(phi(fst(z)), phi(snd(z)))))
        proof.claim(
            "coupling-moves",
            coupling(moved, push(X, phi), push(Y, phi)),
            "Moving both ends of a coupling couples the moved laws",
        ).note(
            "The text writes γ for the moved coupling γ′ where it names its marginals, and before "
            "that puts the exponent i of the distance on the d of dγ."
        )
        eps = proof.real("eps", positive=True)
        proof.assume(before**i + eps > cost(gamma, i))
        gap = function(lambda z: dist(phi(fst(z)), phi(snd(z))) ** i, Pair(M, M))
        proof.step(
            62,
            before**i + eps > E(gamma, lambda z: 1 / c**i * gap(z)),
            "A nearly best coupling, after the map",
            uses=[18],
        ).erratum(
            "It divides by c, which is 0 for a constant map. The lemma holds there too.",
            fails_as="undefined",
            assuming=[c > 0],
        )
        proof.assume(c > 0)
        proof.step(63, before**i + eps > 1 / c**i * E(gamma, gap), "The constant taken out")
        proof.step(64, before**i + eps > 1 / c**i * cost(moved, i), "A change of variables")
        proof.step(65, before**i + eps > 1 / c**i * after**i, "No coupling beats the infimum")
    with lemma.case(c > 0) as proof:
        proof.step(66, before**i >= 1 / c**i * after**i, "ε sent to 0", uses=[19])
        proof.step(67, before >= 1 / c * after, "The i-th root")


def two_mixtures(scope: Scope) -> tuple[Term, Term, Term, Term, Term]:
    """Declare an order k, m weights a(i), and laws X(i) and Y(i) that have a moment of order k."""
    k, m = scope.real("k", positive=True), scope.integer("m", at_least=1)
    a = scope.variable("a", Fun(REAL, REAL))
    X, Y = scope.variable("X", Fun(REAL, Dist(M))), scope.variable("Y", Fun(REAL, Dist(M)))
    i = Var("i", REAL)
    scope.assume(
        weights(m, a), forall(i, moment(X(i), k) & moment(Y(i), k), where=between(i, 1, m))
    )
    return k, m, a, X, Y


with paper.lemma(20, "Mixing two families mixes their distances", uses=[18, 19]) as lemma:
    order, m, weight, Xs, Ys = two_mixtures(lemma)
    mixed_X, mixed_Y = mixture(m, weight, Xs), mixture(m, weight, Ys)
    between_mixtures = W(order, mixed_X, mixed_Y)
    mean_cost = summation(1, m, lambda i: weight(i) * W(order, Xs(i), Ys(i)) ** order)
    lemma.states(68, between_mixtures <= mean_cost ** (1 / order)).example(
        "attains", k=1, m=2, a=[0.5, 0.5], X=[[0], [0]], Y=[[1], [3]]
    )

    up_to_eps = lemma.case()
    eps = up_to_eps.real("eps", positive=True)
    with up_to_eps.case() as part:
        i = part.integer("i", at_least=1)
        part.assume(i <= m)
        part.unreadable(
            70,
            "W_k(Xⁱ, Yⁱ)ᵏ + ε > ∫ dᵏ(x, y) dγᵏ(x, y)",
            "γᵏ names no coupling, as k is the order of the metric; it stands for γⁱ.",
            repair=exists(
                any_coupling,
                W(order, Xs(i), Ys(i)) ** order + eps > cost(any_coupling, order),
                where=coupling(any_coupling, Xs(i), Ys(i)),
            ),
            title="Each pair has a nearly best coupling",
            uses=[18],
        )
    with up_to_eps.case() as proof:
        gammas = proof.variable("gamma", Fun(REAL, Dist(Pair(M, M))))
        proof.assume(forall(i, coupling(gammas(i), Xs(i), Ys(i)), where=between(i, 1, m)))
        gamma_star = proof.let("gamma_star", mixture(m, weight, gammas))
        proof.claim(
            "couplings-mix",
            coupling(gamma_star, mixed_X, mixed_Y),
            "A mixture of couplings couples the mixtures",
        )
        proof.step(
            71,
            summation(1, m, lambda i: weight(i) * cost(gammas(i), order))
            == cost(gamma_star, order),
            "Its cost is the mixture of the costs",
        )
        nearly_best = W(order, Xs(i), Ys(i)) ** order + eps > cost(gammas(i), order)
        proof.assume(forall(i, nearly_best, where=between(i, 1, m)))
        proof.step(
            72,
            summation(1, m, lambda i: weight(i) * (W(order, Xs(i), Ys(i)) ** order + eps))
            > cost(gamma_star, order),
            "The bounds on the costs, mixed",
            uses=["eq-70", "eq-71"],
        )
        proof.step(73, eps + mean_cost > cost(gamma_star, order), "The weights add up to 1")
    lemma.blank(74)
    least_cost = inf(
        any_coupling, cost(any_coupling, order), where=coupling(any_coupling, mixed_X, mixed_Y)
    )
    up_to_eps.step(75, eps + mean_cost > least_cost, "No coupling beats the infimum")
    up_to_eps.step(76, eps + mean_cost > between_mixtures**order, "The infimum is a distance")
    lemma.step(77, mean_cost >= between_mixtures**order, "ε sent to 0", uses=[19])
    lemma.step(78, mean_cost ** (1 / order) >= between_mixtures, "The k-th root")

with paper.corollary(21, "Mixtures are no further apart than their parts", uses=[20]) as corollary:
    order, m, weight, Xs, Ys = two_mixtures(corollary)
    d = corollary.real("d")
    corollary.assume(forall(i, W(order, Xs(i), Ys(i)) <= d, where=between(i, 1, m)))
    corollary.states(69, W(order, mixture(m, weight, Xs), mixture(m, weight, Ys)) <= d)


def contractions(scope: Scope) -> tuple[Term, Term, Term, Term, Term, Term, Term]:
    """Declare k weights a(i), laws X and Y, and maps p(i) of laws with constants c(i) in W_z.

    The maps are only assumed to contract the pair X, Y at hand, as a contraction does any pair.
    """
    z, k = scope.real("z", positive=True), scope.integer("k", at_least=1)
    a, c = scope.variable("a", Fun(REAL, REAL)), scope.variable("c", Fun(REAL, REAL))
    X, Y = scope.distribution("X", M, order=z), scope.distribution("Y", M, order=z)
    p = scope.variable("p", Fun(REAL, Dist(M), Dist(M)))
    i = Var("i", REAL)
    scope.assume(
        weights(k, a),
        forall(i, (c(i) >= 0) & (c(i) < 1), where=between(i, 1, k)),
        forall(i, W(z, p(i, X), p(i, Y)) <= c(i) * W(z, X, Y), where=between(i, 1, k)),
    )
    return z, k, a, c, p, X, Y


with paper.lemma(6, "A mixture of contractions is a contraction", uses=[20]) as lemma:
    z, count, weight, rate, p, P, Q = contractions(lemma)
    before = W(z, P, Q)
    after = W(
        z, mixture(count, weight, lambda i: p(i, P)), mixture(count, weight, lambda i: p(i, Q))
    )
    mixed_rate = summation(1, count, lambda i: weight(i) * rate(i) ** z) ** (1 / z)
    lemma.states(None, after <= mixed_rate * before).example(
        "attains",
        z=1,
        k=2,
        a=[0.5, 0.5],
        c=[0.5, 0.5],
        X=[0],
        Y=[2],
        p=lambda i, D: push(D, lambda x: x / 2 + i),
    )
    lemma.claim("mixed-rate-is-below-one", mixed_rate < 1, "That constant is one of a contraction")

    with lemma.case() as part:
        i = part.integer("i", at_least=1)
        part.assume(i <= count)
        part.step(79, W(z, p(i, P), p(i, Q)) < rate(i) * before, "Each map contracts").erratum(
            "The inequality is not strict: both sides are 0 for X = Y.",
            repair=W(z, p(i, P), p(i, Q)) <= rate(i) * before,
            severity="misprint",
        )
    lemma.step(
        80,
        after <= summation(1, count, lambda i: weight(i) * W(z, p(i, P), p(i, Q)) ** z) ** (1 / z),
        "The distance of the mixtures",
        uses=[20],
    ).note("The printed left side lacks its last bracket.")
    bound = summation(1, count, lambda i: weight(i) * (rate(i) * before) ** z) ** (1 / z)
    lemma.step(81, after <= bound, "Each part contracted", uses=["eq-79"])
    lemma.step(82, bound <= bound, "The same bound again").note("The line repeats (81).")
    lemma.step(83, bound <= before * mixed_rate, "The common distance taken out")

with paper.corollary(7, "It contracts as well as its worst part", uses=[6]) as corollary:
    z, count, weight, rate, p, P, Q = contractions(corollary)
    c_max = corollary.real("c_max")
    corollary.assume(forall(i, rate(i) <= c_max, where=between(i, 1, count)))
    corollary.states(None, after <= c_max * before)
