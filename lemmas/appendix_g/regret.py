"""Section G, first part: the regret of gradient descent with a constant learning rate."""

from verify import (
    REAL,
    VEC,
    Fun,
    Section,
    Var,
    between,
    convex,
    differentiable,
    dist,
    dot,
    forall,
    function,
    grad,
    norm,
    recurse,
    summation,
)

paper = Section("G", "The error of the mean")

with paper.theorem(46, "The regret after T steps is at most TηM²/2 + D²/2η") as theorem:
    eta, T = theorem.real("eta", positive=True), theorem.integer("T", at_least=1)
    c, t = theorem.variable("c", Fun(REAL, VEC, REAL)), Var("t", REAL)
    theorem.assume(forall(t, convex(c(t)) & differentiable(c(t)), where=between(t, 1, T)))
    w_1, w_star = theorem.vector("w_1"), theorem.vector("w_star")
    step = function(lambda s, w: w - eta * grad(c(s + 1), w), REAL, VEC)
    w = theorem.let("w", lambda t: recurse(step, t - 1, w_1), REAL)
    g = theorem.let("g", lambda t: grad(c(t), w(t)), REAL)
    R = theorem.let("R", lambda n: summation(1, n, lambda t: c(t, w(t)) - c(t, w_star)), REAL)
    M, D = theorem.real("M"), theorem.real("D")
    theorem.assume(
        forall(t, norm(g(t)) <= M, where=between(t, 1, T)),
        forall(t, norm(w(t)) <= D / 2, where=between(t, 1, T + 1)),
    )
    theorem.assume(dist(w_1, w_star) <= D)
    regret_bound = R(T) <= T * eta * M**2 / 2 + D**2 / (2 * eta)
    theorem.states(None, regret_bound).note(
        "R is the regret against a point w* of the domain F; the bound holds for each, so for the "
        "best. Of the bounds M and D on F, only those at the points that occur are assumed. "
        "D bounds the diameter of F, as the text above the theorem says."
    )
    theorem.unreadable(
        174,
        "R_T = argmax_{w*∈F} Σ_t (c_t(w_t) − c_t(w*)) ≤ TηM²/2 + D²/(2η)",
        "An argmax is a vector. The regret is the maximum.",
        repair=regret_bound,
        title="The regret and its bound",
        uses=[46],
    )

    Phi = theorem.let("Phi", lambda t: 1 / (2 * eta) * norm(w(t + 1) - w_star) ** 2, REAL)
    with theorem.case() as proof:
        proof.integer("t", at_least=1)
        proof.assume(t <= T)
        slope = dot(w(t) - w_star, g(t))
        proof.step(
            175, c(t, w_star) >= dot(w_star - w(t), g(t)) + c(t, w(t)), "The tangent at step t"
        )
        proof.step(176, c(t, w(t)) - c(t, w_star) <= slope, "The cost of step t against w*")
        proof.step(177, R(t) - R(t - 1) <= slope, "That is the rise in regret").note(
            "It holds for the regret against a fixed w*, not against the best point at each time."
        )
        proof.step(
            178,
            Phi(t) - Phi(t - 1)
            == 1 / (2 * eta) * norm(w(t) - eta * g(t) - w_star) ** 2
            - 1 / (2 * eta) * norm(w(t) - w_star) ** 2,
            "The rise in potential",
        )
        proof.step(179, Phi(t) - Phi(t - 1) == -slope + eta / 2 * norm(g(t)) ** 2, "Expanded")
        proof.step(
            180,
            (R(t) - R(t - 1)) + (Phi(t) - Phi(t - 1)) <= eta / 2 * norm(g(t)) ** 2,
            "The slopes cancel",
            uses=["eq-177", "eq-179"],
        )
    squares = summation(1, T, lambda t: eta / 2 * norm(g(t)) ** 2)
    theorem.step(
        181,
        summation(1, T, lambda t: (R(t) - R(t - 1)) + (Phi(t) - Phi(t - 1))) <= squares,
        "Summed over the steps",
        uses=["eq-180"],
    )
    theorem.step(182, R(T) - R(0) <= squares + Phi(0) - Phi(T), "The sum telescopes")
    theorem.claim(
        "potential-is-positive", (R(0) == 0) & (Phi(T) > 0), "Two of its terms can be dropped"
    ).erratum(
        "The potential is 0 when the last step lands on w*. That it is not negative is enough.",
        repair=(R(0) == 0) & (Phi(T) >= 0),
        severity="edge case",
    )
    theorem.step(183, R(T) <= squares + Phi(0), "Without them")
    theorem.step(
        184, R(T) <= squares + 1 / (2 * eta) * norm(w(1) - w_star) ** 2, "The first potential"
    )
    theorem.step(185, regret_bound, "Gradients and distance bounded")
