"""Section H, last part: the optimal value bounds the value of every policy.

A hypothesis about a limit, or about all laws, is a premise of its statement: no instance can
evaluate it. Such a statement is tested through a bound at one discount.
"""

from verify import (
    REAL,
    TRUE,
    Dist,
    E,
    Fun,
    Scope,
    Section,
    Var,
    all_of,
    best_mean,
    bind,
    complete,
    discrete,
    dist,
    exists,
    forall,
    function,
    implies,
    moment,
    tends_left,
)

from ..processes import (
    R,
    S,
    V_sigma,
    V_sup,
    actions,
    any_policy,
    chooses_actions,
    contracts,
    dominates,
    gamma,
    is_value,
    long_run,
    move,
    optimum,
    policy,
    r_star,
    w,
)
from .average_value import ON_POINT_MASSES, contracting_policy, settling
from .bellman_operator import V_star, fixed_point, one_step_ahead, process, value

paper = Section("H", "Generalising reinforcement learning")

ell, D = Var("ell", REAL), Var("D", Dist(S))
limit_exists = tends_left(lambda gamma: (1 - gamma) * optimum(gamma, w), 1, ell)
at_one_discount = [gamma >= 0, gamma < 1, is_value(V_star), V_sup(V_star) == V_star]
nearly_the_limit = (1 - gamma) * (V_star(w) + settling)


def contracting_choice(scope: Scope) -> None:
    """Declare a process, a contracting policy for it, and a number ℓ."""
    contracting_policy(scope)
    actions(scope)
    chooses_actions(scope)
    scope.real("ell")


with paper.theorem(61, "No policy is worth more than V*", uses=[55, 60]) as theorem:
    process(theorem)
    any_policy(theorem)
    chooses_actions(theorem)
    proof = theorem.case()
    fixed_point(theorem)
    theorem.states(230, dominates(V_star, V_sigma(gamma))).note(
        "The printed statement also begins a condition on some V, and breaks off."
    )

    proof.step(231, value == one_step_ahead, "The Bellman equation of the policy", uses=[55])
    improved = V_sup(V_sigma(gamma), w)
    proof.step(
        232, improved == R(w) + gamma * best_mean(move(w), R), "The operator applied"
    ).erratum(
        "The expectation is that of the policy's value, not of the reward.",
        repair=improved == R(w) + gamma * best_mean(move(w), V_sigma(gamma)),
        severity="misprint",
    )
    proof.step(233, improved >= one_step_ahead, "The policy's action is one of them")
    proof.step(
        234, improved >= value, "So the operator raises the value", uses=["eq-231", "eq-233"]
    )

with paper.theorem(62, "Nor is it in the long run", uses=[54, 61]) as theorem:
    contracting_choice(theorem)
    theorem.states(235, implies(limit_exists, ell >= long_run)).tested_through(
        nearly_the_limit >= r_star, assuming=at_one_discount
    ).note(f"The limit ℓ has to exist only at the state w. {ON_POINT_MASSES}")

with paper.theorem(
    63, "The optimal value bounds the stationary reward", uses=[35, 53, 62]
) as theorem:
    contracting_choice(theorem)
    proof = theorem.case()
    f = theorem.variable("f", Fun(Dist(S), Dist(S)))
    extension = forall(D, f(D) == bind(D, policy), where=discrete(D))
    has_mean = function(lambda D: moment(D, 1), Dist(S))
    stationary = has_mean(D) & (f(D) == D)
    is_complete = theorem.needs_premise(
        complete(function(lambda _: TRUE, S), function(lambda x, y: dist(x, y), S, S)),
        "On (0, 1], the map w ↦ w/2 fixes no law. Every space of the kernel is complete.",
    )
    theorem.states(
        236,
        implies(
            all_of(is_complete, limit_exists, extension, contracts(f, has_mean)),
            exists(D, ell >= E(D, R), where=stationary),
        ),
    ).tested_through(nearly_the_limit >= E(D, R), assuming=[*at_one_discount, bind(D, policy) == D])
    proof.step(
        237, implies(limit_exists, ell >= long_run), "The average value", uses=[62]
    ).tested_through(nearly_the_limit >= r_star, assuming=at_one_discount)
