"""The meaning of an algorithm in the logic holds of its real runs, and of nothing else.

A run here has two steps. Each tosses a coin that shows 1 with probability 1/4.
"""

from fractions import Fraction
from itertools import product
from math import prod

import pytest

from verify.kernel.algorithms import DEFINED, LAW, OUTCOMES, PAST
from verify.kernel.obligation import in_total_logic
from verify.language.reader import parse_claims
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply
from verify.logic.symbols import function
from verify.logic.terms import Num, is_op, rebuild
from verify.logic.vocabulary.arithmetic import norm
from verify.logic.vocabulary.logic import all_of
from verify.witness.evaluation import Evaluator, FiniteSpace, Formula, Law, Witness

SPACE = FiniteSpace.discrete(4)
TOSSES = dict(zip(SPACE.points, product((0, 1), repeat=2), strict=True))
BLOCK = 4  # the place of the block among the assumptions
# Where each quantifier is tried.
GRID = {"time 0": (BLOCK - 1, BLOCK), "time 1": (0, 1), "time 2": (1, 2), "k": (-1, 0, 0.5, 1, 2)}


def coin(k, outcome):
    return TOSSES[outcome][int(k)] if k in (0, 1) else 0


def past(block, step, place, outcome):
    known = [k for k in (0, 1) if (BLOCK, k, 1) < (block, step, place)]
    chance = {0: Fraction(3, 4), 1: Fraction(1, 4)}
    alike = [o for o in SPACE.points if all(coin(k, o) == coin(k, outcome) for k in known)]
    weights = [prod(chance[coin(k, o)] for k in (0, 1)) for o in alike]
    return Law(tuple((o, weight / sum(weights)) for o, weight in zip(alike, weights, strict=True)))


def value_of(sort, python, *arguments):
    if sort.kind == "Fun":
        return lambda argument: value_of(sort.parts[1], python, *arguments, argument)
    result = python(*arguments)
    return (Fraction(result),) if sort == VEC else Fraction(result) if sort == REAL else result


def on_the_grid(term):
    if is_op(term, "borel"):  # as every function on a finite space is
        return all_of()
    if is_op(term, "forall") and (bound := term.args[0].variable).sort != OUTCOMES:
        if bound.sort == REAL:
            tried = [Num(Fraction(k)) for k in GRID.get(bound.name.removeprefix("later "), (0, 1))]
        else:
            tried = [function(lambda t: t * t + 3 * t + 1, REAL)]
        return all_of(*(on_the_grid(apply(term.args[0], each)) for each in tried))
    return rebuild(term, tuple(map(on_the_grid, term.args)))


def judged(block, conclusion="T == 2", **model):
    """Whether the assumptions hold, and whether the conclusion does."""
    lines = "".join(f"    {line}\n" for line in block)
    start = "integer T\nvector v\nfunction f: convex\nlet a[0] = 0\n"
    text = f"{start}for k in 0..T-1:\n{lines}claim c: {conclusion}"
    claim = in_total_logic(parse_claims(text)[-1].claim)
    model = {
        "T": lambda: 2,
        "v": lambda: 1,
        "a": lambda k, outcome=None: sum(coin(j, outcome) for j in range(int(k))),
        "a" + DEFINED: lambda k, outcome=None: k in (0, 1, 2),
        "c": coin,
        "a[0]": lambda: 0,
        PAST: past,
        LAW.name: lambda: past(0, 0, 0, SPACE.points[0]),
        **model,
    }
    values = {}
    for variable in claim.variables:
        name = variable.name.replace("[]", "").partition("@")[0]
        if name == "f":
            values[variable] = Formula(function(lambda w: norm(w), VEC))
        else:
            values[variable] = value_of(variable.sort, model[name])
    evaluator = Evaluator(Witness(values, spaces={OUTCOMES: SPACE}), lenient=True)
    assumed = map(on_the_grid, claim.assumptions)
    return evaluator.value(all_of(*assumed)), evaluator.value(on_the_grid(claim.conclusion))


COUNTING = ["random c[k]: bernoulli(1/4)", "let a[k+1] = a[k] + c[k]"]


def step(k, outcome):
    """With mean 1, variance 3 and second moment 4."""
    return 4 * coin(k, outcome)


@pytest.mark.parametrize(
    ("conclusion", "holds"),
    [
        ("E(a[T]) == 1/2 and E(a[0]) == 0 and E(T) == 2", True),
        ("E(a[k+1] given k) == a[k] + 1/4 for k in 0..T-1", True),
        ("E(a[k] given k) == a[k] for k in 0..T", True),
        ("E(a[k+1] given k) == a[k+1] for k in 0..T-1", False),
        ("a[T] == sum(c[k] for k in 0..T-1)", True),
        ("a[T] <= 1", False),
        ("a[T+1] >= 0", False),
        ("c[T] >= 0", False),
    ],
)
def test_a_run_meets_the_meaning_and_gives_the_conclusion_its_truth(conclusion, holds):
    assert judged(COUNTING, conclusion) == (True, holds)


@pytest.mark.parametrize(
    ("properties", "is_met"),
    [
        ("mean(v), variance(3), second_moment(4)", True),
        ("variance(3)", True),
        ("mean(2*v)", False),
        ("mean(v), variance(2.9)", False),
        ("variance(2.9)", False),
        ("mean(v), second_moment(3.9)", False),
        ("mean(v + 0*v/k)", False),
    ],
)
def test_a_draw_has_its_moments(properties, is_met):
    assert judged([f"random g[k]: {properties}"], g=step, a=lambda k: 0)[0] is is_met


@pytest.mark.parametrize(
    ("block", "model"),
    [
        (["random c[k]: bernoulli(1/2)", COUNTING[1]], {}),
        (["random c[k]: uniform(0..1)", COUNTING[1]], {}),
        (COUNTING, {"a": lambda k, outcome: 0}),
        (COUNTING, {"a" + DEFINED: lambda k, outcome: k < 2}),
        ([*COUNTING, "assume c[k] == 0"], {}),
        ([*COUNTING, "real y[k]"], {"y": lambda k, outcome: coin(1, outcome)}),
        (COUNTING, {PAST: lambda block, k, place, outcome: past(BLOCK, 0, 0, outcome)}),
    ],
)
def test_what_is_no_run_does_not_meet_it(block, model):
    assert not judged(block, **model)[0]


def test_what_is_declared_below_a_draw_may_depend_on_it():
    assert judged([*COUNTING, "real y[k]"], "E(y[1]) == 1/4", y=coin) == (True, True)


def test_a_step_that_divides_by_zero_leaves_its_element_undefined():
    block = [COUNTING[0], "let a[k+1] = a[k] + c[k]/(1 - k)"]
    model = {"a" + DEFINED: lambda k, outcome: k in (0, 1)}
    assert judged(block, "a[1] >= 0", **model) == (True, True)
    assert judged(block, "a[2] >= 0", **model) == (True, False)


@pytest.mark.parametrize(
    ("choice", "is_met"),
    [
        (lambda k, outcome: min(1, sum(coin(j, outcome) for j in range(int(k)))), True),
        (lambda k, outcome: 0, False),
        (lambda k, outcome: 1 if k else coin(1, outcome), False),
    ],
)
def test_a_subgradient_is_any_that_does_not_look_ahead(choice, is_met):
    conclusion = "norm(grad(f, a[k]*v)) <= 1 for k in 0..T"
    assert judged(COUNTING, conclusion, subgrad=choice) == (is_met, True)
