"""Section D.1: expectations of Lipschitz functions are close under close laws."""

from verify import (
    REAL,
    E,
    Fun,
    Pair,
    Section,
    Var,
    W,
    coupling,
    dirac,
    dist,
    fst,
    holder,
    lipschitz,
    mean,
    snd,
    sup,
)
from verify.models.duality import kantorovich_rubinstein

from ..appendix_c.wasserstein_contraction import M, cost

paper = Section("D.1", "The theorem of Kantorovich and Rubinstein")

f = Var("f", Fun(M, REAL))

with paper.context() as text:
    P, Q = text.distribution("P", M, order=1), text.distribution("Q", M, order=1)
    beta = sup(f, abs(E(P, f) - E(Q, f)), where=lipschitz(f, 1))
    text.defines(84, "beta", beta, "How well a 1-Lipschitz function tells two laws apart")

with paper.theorem(22, "Kantorovich–Rubinstein duality", uses=["eq-84"]) as theorem:
    P, Q = theorem.distribution("P", M, order=1), theorem.distribution("Q", M, order=1)
    theorem.states(None, W(1, P, Q) == beta).quotes("measure.kantorovich_rubinstein").tested_by(
        kantorovich_rubinstein
    ).note("Stated for a complete space and finite first moments, so that both sides are numbers.")

with paper.corollary(23, "Means are no further apart than their laws", uses=[22]) as corollary:
    P, Q = corollary.distribution("P", order=1), corollary.distribution("Q", order=1)
    corollary.states(None, dist(mean(P), mean(Q)) <= W(1, P, Q)).example(
        "attains", P=[0, 2], Q=[1, 3]
    )

with paper.theorem(24, "Half of the duality holds in every order") as theorem:
    i, C = theorem.real("i"), theorem.real("C", nonnegative=True)
    theorem.assume(i >= 1)
    f = theorem.variable("f", Fun(M, REAL))
    theorem.assume(holder(f, i, C))
    X, Y = theorem.distribution("X", M, order=i), theorem.distribution("Y", M, order=i)
    change = E(X, f) - E(Y, f)
    theorem.states(85, change <= C * W(i, X, Y) ** i).note(
        "C is the seminorm ‖f‖ of order i, or any bound on it: |f(x) − f(y)| ≤ C·d(x, y)ⁱ."
    )

    with theorem.case() as proof:
        gamma = proof.distribution("gamma", Pair(M, M))
        proof.assume(coupling(gamma, X, Y))
        at_x, at_y = E(gamma, lambda z: f(fst(z))), E(gamma, lambda z: f(snd(z)))
        proof.step(87, E(X, f) == at_x, "The first marginal")
        proof.step(88, E(Y, f) == at_y, "The second marginal")
        proof.step(89, change == at_x - at_y, "Their difference")
        proof.step(90, change == E(gamma, lambda z: f(fst(z)) - f(snd(z))), "Under one integral")
        proof.step(
            91, change <= E(gamma, lambda z: C * dist(fst(z), snd(z)) ** i), "The integrand bounded"
        )
        proof.step(92, change <= C * cost(gamma, i), "The constant taken out")
    with theorem.case() as proof:
        eps, x, y = proof.real("eps", positive=True), proof.variable("x", M), proof.variable("y", M)
        proof.step(
            93, change <= C * W(i, dirac(x), dirac(y)) ** i + eps, "A nearly best coupling"
        ).erratum(
            "The distance is between the laws X and Y, not between points x and y.",
            repair=change <= C * W(i, X, Y) ** i + eps,
            severity="misprint",
        )

with paper.corollary(25, "A Lipschitz cost is Lipschitz in the law", uses=[24]) as corollary:
    C = corollary.real("C", nonnegative=True)
    c = corollary.variable("c", Fun(M, REAL), lipschitz(C))
    X, Y = corollary.distribution("X", M, order=1), corollary.distribution("Y", M, order=1)
    corollary.states(86, abs(E(X, c) - E(Y, c)) <= C * W(1, X, Y)).example(
        "attains", C=2, c=lambda x: 2 * x, X=[0, 2], Y=[1, 3]
    )
