"""Section H, third part: the Bellman equation of a policy, and the supremum Bellman operator."""

from verify import (
    REAL,
    Dist,
    E,
    Scope,
    Section,
    Term,
    Var,
    best_mean,
    discrete,
    exists,
    forall,
    function,
    iterate,
    law_after,
    natural,
    series,
    sup_distance,
)

from ..processes import (
    R,
    S,
    V_sigma,
    V_sup,
    Value,
    actions,
    any_policy,
    discount,
    dominates,
    gamma,
    is_value,
    move,
    optimum,
    policy,
    r,
    rewards,
    w,
)

paper = Section("H", "Generalising reinforcement learning")

V, U, V_star = Var("V", Value), Var("U", Value), Var("V_star", Value)
value = V_sigma(gamma, w)
one_step_ahead = R(w) + gamma * E(policy(w), V_sigma(gamma))


def process(scope: Scope, *values: Var) -> None:
    """Declare a discounted decision process, and these value functions."""
    rewards(scope)
    discount(scope)
    actions(scope)
    scope.let("V_sup", V_sup)
    for variable in values:
        scope.variable(variable.name, Value, is_value)


def fixed_point(scope: Scope) -> None:
    """Declare V*, the value function that the Bellman operator leaves unchanged."""
    scope.variable("V_star", Value, is_value)
    scope.assume(V_sup(V_star) == V_star)


def after(t: Term, start: Term) -> Term:
    return E(law_after(policy, t, start), R)


with paper.theorem(55, "The value of a policy obeys Bellman's equation", uses=[51]) as theorem:
    rewards(theorem)
    discount(theorem)
    any_policy(theorem)
    theorem.states(216, value == one_step_ahead)

    term = function(lambda t: gamma**t * after(t, w), REAL)
    # No instance shows that every term is defined, so the terms are tested one at a time.
    time, named = Var("t", REAL), function(lambda t: gamma**t * r(t, w), REAL)
    alike = forall(time, term(time) == named(time), where=natural(time))
    theorem.step(217, value == series(0, term), "The value written out").tested_through(
        alike & (value == series(0, named))
    )
    theorem.step(218, value == R(w) + series(1, term), "The first term taken out").tested_through(
        alike & (value == R(w) + series(1, named))
    )
    following = function(lambda t: E(policy(w), lambda v: r(t, v)), REAL)
    with theorem.case() as part:
        t = part.integer("t", at_least=1)
        part.step(
            219,
            after(t, w) == E(policy(w), lambda v: after(t - 1, v)),
            "The first step taken first",
        )
        part.step(220, after(t, w) == following(t - 1), "In terms of r")
    theorem.step(
        221,
        value == R(w) + series(1, lambda t: gamma**t * following(t - 1)),
        "Put into the series",
        uses=["eq-218", "eq-220"],
    )
    theorem.step(
        222,
        value == R(w) + gamma * series(1, lambda t: gamma ** (t - 1) * following(t - 1)),
        "A factor γ taken out",
    )
    theorem.step(
        223,
        value == R(w) + gamma * series(0, lambda t: gamma**t * following(t)),
        "The index shifted",
    )
    theorem.step(
        224,
        value == R(w) + gamma * E(policy(w), lambda v: series(0, lambda t: gamma**t * r(t, v))),
        "The series and the expectation exchanged",
    ).note("Linearity alone does not exchange them; the series converges uniformly.")
    theorem.step(
        225, value == R(w) + gamma * E(policy(w), lambda v: value), "The series is the value"
    ).erratum(
        "The value inside the expectation is that at w′, not at w.",
        repair=value == one_step_ahead,
        severity="misprint",
    )

with paper.context("The supremum Bellman operator") as text:
    process(text, V)
    text.defines(226, "V_sup", V_sup, "The reward, plus the best discounted mean of V").note(
        "The text defines V(a) as the mean of V(a), for the mean of V(x)."
    )
    text.claim("bellman-keeps-range", is_value(V_sup(V)), "It maps value functions to such")

with paper.fact(56, "Means differ by no more than their functions") as fact:
    rewards(fact)
    discount(fact)
    fact.variable("V", Value, is_value)
    fact.variable("U", Value, is_value)
    X = fact.variable("X", Dist(S), discrete)
    fact.states(None, E(X, U) >= E(X, V) - sup_distance(V, U))

with paper.theorem(57, "The Bellman operator is a contraction", uses=[56]) as theorem:
    process(theorem, V, U)
    theorem.states(None, sup_distance(V_sup(V), V_sup(U)) <= gamma * sup_distance(V, U))

    theorem.variable("w", S)
    change, best = abs(V_sup(V, w) - V_sup(U, w)), function(lambda V: best_mean(move(w), V), Value)
    theorem.step(227, change == abs(best(V) - best(U)), "The rewards cancel").erratum(
        "The factor γ is missing, here and in the line before.",
        repair=change == gamma * abs(best(V) - best(U)),
        severity="misprint",
    )
    theorem.claim(
        "theorem-57.suprema",
        best(U) >= best(V) - sup_distance(V, U),
        "The best means differ by no more than the functions",
        uses=[56],
    )
    theorem.step(228, change <= gamma * sup_distance(V, U), "The contraction at one state")

with paper.context("The optimal value") as text:
    process(text)
    has_one = exists(V, is_value(V) & (V_sup(V) == V))
    text.claim("optimal-value-exists", has_one, "The operator has a fixed point", uses=[57])
    V_gamma = optimum(gamma)
    text.claim(
        "optimal-value", is_value(V_gamma) & (V_sup(V_gamma) == V_gamma), "Which is called V*"
    ).tested_through(has_one)
    fixed_point(text)
    text.variable("V", Value, is_value)
    text.assume(V_sup(V) == V)
    text.claim("optimal-value-is-unique", V == V_star, "And no other", uses=[57])

with paper.theorem(58, "The Bellman operator is monotone") as theorem:
    process(theorem, V, U)
    contrary = theorem.case()
    theorem.assume(dominates(V, U))
    theorem.states(None, dominates(V_sup(V), V_sup(U)))

    contrary.variable("w", S)
    contrary.assume(V_sup(V, w) < V_sup(U, w))
    contrary.step(229, best(V) < best(U), "A smaller image needs a smaller best mean")

with paper.lemma(59, "Once it raises a function, it goes on doing so", uses=[58]) as lemma:
    process(lemma, V)
    lemma.assume(dominates(V_sup(V), V))
    t = lemma.integer("t", at_least=1)
    lemma.states(None, dominates(iterate(V_sup, t, V), iterate(V_sup, t - 1, V)))

with paper.lemma(60, "A function that it raises lies below V*", uses=[59]) as lemma:
    process(lemma)
    fixed_point(lemma)
    lemma.variable("V", Value, is_value)
    lemma.assume(dominates(V_sup(V), V))
    t = lemma.integer("t", at_least=0)
    lemma.states(None, dominates(iterate(V_sup, t, V), V) & dominates(V_star, V))
