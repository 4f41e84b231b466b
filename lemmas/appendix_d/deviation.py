"""Section D.2: distances to a point, and the standard deviation about it.

`deviation(X, c)` is the paper's σ of X relative to c, and `sigma(X)` the one about the mean.
"""

from verify import (
    E,
    Pair,
    Section,
    W,
    almost_surely,
    average,
    coupling,
    deviation,
    dirac,
    dist,
    exists,
    mean,
    norm,
    sigma,
    sqrt,
)

from ..appendix_c.wasserstein_contraction import M, any_coupling, cost

paper = Section("D.2", "Wasserstein distance and standard deviation")

with paper.context() as text:
    z, i = text.real("z", positive=True), text.real("i", positive=True)
    x, Y = text.variable("x", M), text.distribution("Y", M, order=z)
    spread = E(Y, lambda y: dist(x, y) ** z)
    text.step(94, W(z, dirac(x), Y) == spread ** (1 / i), "The distance to a point").erratum(
        "The root is of order z, not i.",
        repair=W(z, dirac(x), Y) == spread ** (1 / z),
        severity="misprint",
    )

with paper.lemma(26, "A law inside a ball is within its radius of the centre") as lemma:
    z, L = lemma.real("z", positive=True), lemma.real("L")
    x, Y = lemma.variable("x", M), lemma.distribution("Y", M, order=z)
    lemma.assume(almost_surely(Y, lambda y: dist(x, y) <= L))
    to_x = W(z, dirac(x), Y)
    lemma.states(None, to_x <= L).example("attains", z=2, L=1, x=0, Y=[-1, 1])

    lemma.step(95, to_x == spread ** (1 / z), "A point has only one coupling with a law")
    lemma.step(96, to_x <= E(Y, lambda y: L**z) ** (1 / z), "The distance bounded by L")
    lemma.step(97, to_x <= (L**z) ** (1 / z), "The mean of a constant")
    lemma.step(98, to_x <= L, "The root undoes the power")

with paper.corollary(27, "Point masses are as far apart as their points") as corollary:
    z = corollary.real("z", positive=True)
    x, y = corollary.variable("x", M), corollary.variable("y", M)
    corollary.states(None, W(z, dirac(x), dirac(y)) == dist(x, y))

with paper.context() as text:
    X, c = text.distribution("X", order=2), text.vector("c")
    text.defines(99, "deviation", sqrt(E(X, lambda x: norm(x - c) ** 2)), "Deviation about a point")

with paper.fact(28, "The deviation about a point is the distance W₂ to it") as fact:
    X, c = fact.distribution("X", order=2), fact.vector("c")
    fact.states(None, deviation(X, c) == W(2, dirac(c), X))

with paper.lemma(29, "The deviation is 1-Lipschitz in the point", uses=[27, 28]) as lemma:
    X, c, other = lemma.distribution("X", order=2), lemma.vector("c"), lemma.vector("c_other")
    lemma.states(100, abs(deviation(X, c) - deviation(X, other)) <= dist(c, other)).example(
        "attains", X=[0], c=1, c_other=3
    )

with paper.lemma(30, "The deviation is 1-Lipschitz in the law", uses=[28]) as lemma:
    X, Y, c = lemma.distribution("X", order=2), lemma.distribution("Y", order=2), lemma.vector("c")
    lemma.states(101, deviation(Y, c) <= deviation(X, c) + W(2, X, Y)).example(
        "attains", X=[-1, 1], Y=[-3, 3], c=0
    )

with paper.theorem(31, "The deviation is least about the mean") as theorem:
    X, c = theorem.distribution("X", order=2), theorem.vector("c")
    theorem.states(102, sigma(X) <= deviation(X, c))

with paper.theorem(32, "The standard deviation is 1-Lipschitz in W₂", uses=[30, 31]) as theorem:
    X, Y = theorem.distribution("X", order=2), theorem.distribution("Y", order=2)
    theorem.states(103, sigma(Y) <= sigma(X) + W(2, X, Y)).example("attains", X=[-1, 1], Y=[-3, 3])

    theorem.step(
        104,
        deviation(Y, mean(X)) <= deviation(X, mean(X)) + W(2, X, Y),
        "Both deviations about the mean of X",
        uses=[30],
    )

with paper.theorem(33, "W₁ is the least of the Wasserstein distances", uses=[19]) as theorem:
    i = theorem.real("i", positive=True)
    P, Q = theorem.distribution("P", M, order=i), theorem.distribution("Q", M, order=i)
    theorem.assume(i >= 1)
    theorem.states(105, W(i, P, Q) >= W(1, P, Q)).example("attains", i=2, P=[0], Q=[-1, 1]).note(
        "The order is at least 1, as the proof says. A lower order gives no metric."
    )

    up_to_eps = theorem.case()
    eps = up_to_eps.real("eps", positive=True)
    nearly_best = W(i, P, Q) ** i + eps >= cost(any_coupling, i)
    up_to_eps.step(
        106,
        exists(any_coupling, nearly_best, where=coupling(any_coupling, P, Q)),
        "There is a nearly best coupling",
    )
    with up_to_eps.case() as proof:
        gamma = proof.distribution("gamma", Pair(M, M))
        proof.assume(coupling(gamma, P, Q))
        proof.step(107, cost(gamma, i) >= cost(gamma, 1) ** i, "Jensen's inequality")
        proof.assume(nearly_best)
        proof.step(108, W(i, P, Q) ** i + eps >= cost(gamma, 1) ** i, "The two joined")
    up_to_eps.step(109, W(i, P, Q) ** i + eps >= W(1, P, Q) ** i, "No coupling beats the infimum")
    theorem.step(110, W(i, P, Q) ** i >= W(1, P, Q) ** i, "ε sent to 0", uses=[19])

with paper.theorem(34, "Averaging k draws keeps the mean and divides σ by √k") as theorem:
    k, X = theorem.integer("k", at_least=1), theorem.distribution("X", order=2)
    A = theorem.let("A", average(X, k))
    theorem.states(None, {111: mean(A) == mean(X), 112: sigma(A) <= sigma(X) / sqrt(k)})
    theorem.claim(
        "theorem-34.equality",
        (sigma(A) == sigma(X) / sqrt(k)) & (mean(A) == mean(X)),
        "The bound on σ is an equality",
    )
