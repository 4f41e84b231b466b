"""The standing assumptions of section H, and the objects built on them.

The states form any Polish space S. Rewards lie between a and b, and the discount is 0 ≤ γ < 1. The
actions at w are the discrete laws move(w, u), for u in any non-empty index set.
"""

from verify import (
    REAL,
    Dist,
    Fun,
    Scope,
    Set,
    Space,
    Term,
    Var,
    W,
    all_discrete,
    all_of,
    bellman,
    discounted_value,
    discrete_actions,
    dist,
    exists,
    expected_reward,
    forall,
    function,
    lim,
    lipschitz,
    moment,
    optimal_value,
    summation,
    variables,
    within,
)

S, Action = Space("S"), Set("Action")
Value = Fun(S, REAL)

a, b, gamma, c, L = variables("a b gamma c L", REAL)
R, w = Var("R", Value), Var("w", S)
policy, move = Var("sigma", Fun(S, Dist(S))), Var("move", Fun(S, Action, Dist(S)))

# The reward expected after t steps (198), the discounted value (203), the running mean (204).
r = function(lambda t, w: expected_reward(policy, R, t, w), REAL, S)
V_sigma = function(lambda gamma, w: discounted_value(policy, R, gamma, w), REAL, S)
V_bar = function(lambda T, w: 1 / (T + 1) * summation(0, T, lambda t: r(t, w)), REAL, S)
r_star, long_run = lim(lambda t: r(t, w)), lim(lambda T: V_bar(T, w))

# The supremum Bellman operator (226), and its fixed point for each discount.
V_sup = function(lambda V, w: bellman(move, R, gamma, V, w), Value, S)
optimum = function(lambda gamma, w: optimal_value(move, R, gamma, w), REAL, S)


def is_value(V: Term) -> Term:
    """V is in the space of value functions."""
    return within(V, a / (1 - gamma), b / (1 - gamma))


def dominates(V: Term, U: Term) -> Term:
    """V ⪰ U."""
    v = Var("v", S)
    return forall(v, V(v) >= U(v))


def rewards(scope: Scope) -> None:
    """Declare the rewards R and their bounds."""
    scope.real("a")
    scope.real("b")
    scope.assume(a <= b)
    scope.variable("R", Value)
    scope.assume(within(R, a, b))


def discount(scope: Scope) -> None:
    scope.real("gamma", nonnegative=True)
    scope.assume(gamma < 1)


def actions(scope: Scope) -> None:
    scope.variable("move", move.sort, discrete_actions)


def any_policy(scope: Scope) -> None:
    """Declare a policy σ, whatever the actions, and a state w."""
    scope.variable("sigma", policy.sort, all_discrete)
    scope.variable("w", S)
    scope.let("r", r)
    scope.let("V_sigma", V_sigma)


def chooses_actions(scope: Scope) -> None:
    """Assume that σ(v) is an action at v."""
    v, u = Var("v", S), Var("u", Action)
    scope.assume(forall(v, exists(u, policy(v) == move(v, u))))


def contracting(scope: Scope) -> None:
    """Assume that R is Lipschitz, and that σ contracts point masses in W₁ by a factor c.

    A contraction of all laws does so, and therefore meets this assumption.
    """
    scope.real("L", nonnegative=True)
    scope.real("c", nonnegative=True)
    x, y = variables("x y", S)
    scope.assume(c < 1, lipschitz(R, L), forall(x, moment(policy(x), 1)))
    scope.assume(forall([x, y], W(1, policy(x), policy(y)) <= c * dist(x, y)))
    scope.let("V_bar", V_bar)


def contracts(step: Term, laws: Term) -> Term:
    """`step` maps this set of laws into itself, and shrinks their W₁ distances by the factor c."""
    X, Y = variables("X Y", step.sort.parts[0])
    return all_of(
        forall(X, laws(step(X)), where=laws(X)),
        forall([X, Y], W(1, step(X), step(Y)) <= c * W(1, X, Y), where=laws(X) & laws(Y)),
    )
