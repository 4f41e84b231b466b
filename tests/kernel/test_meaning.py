"""The meaning of an algorithm in the logic holds of its real runs, and of nothing else.

A run here has two steps. Each tosses a coin that shows 1 with probability 1/4.
"""

from fractions import Fraction
from functools import cache, partial
from itertools import product
from math import prod

import pytest

from verify.kernel.algorithms import DEFINED, LAW, OUTCOME, OUTCOMES, PAST, Reading
from verify.kernel.obligation import in_total_logic
from verify.language.reader import parse_claims
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.programs import arity, program_of, sequence, spine
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, replaced
from verify.logic.symbols import function
from verify.logic.terms import Num, Var, conjuncts, is_op, rebuild, subterms
from verify.logic.vocabulary.algorithms import defines
from verify.logic.vocabulary.arithmetic import norm
from verify.logic.vocabulary.logic import all_of, forall
from verify.witness.evaluation import Evaluator, FiniteSpace, Formula, Law, Witness

SPACE = FiniteSpace.discrete(4)
TOSSES = dict(zip(SPACE.points, product((0, 1), repeat=2), strict=True))
BLOCK = 4  # the place of the block among the assumptions
# Where each quantifier is tried.
GRID = {"time 0": (BLOCK - 1, BLOCK), "time 1": (0, 1), "time 2": (1, 2), "k": (-1, 0, 0.5, 1, 2)}


def coin(k, outcome):
    return TOSSES[outcome][int(k)] if k in (0, 1) else 0


def past(block, step, place, outcome, p=Fraction(1, 4)):
    known = [k for k in (0, 1) if (BLOCK, k, 1) < (block, step, place)]
    chance = {0: 1 - p, 1: p}
    alike = [o for o in SPACE.points if all(coin(k, o) == coin(k, outcome) for k in known)]
    weights = [prod(chance[coin(k, o)] for k in (0, 1)) for o in alike]
    return Law(tuple((o, weight / sum(weights)) for o, weight in zip(alike, weights, strict=True)))


def value_of(sort, python, *arguments):
    if sort.kind == "Fun":
        return lambda argument: value_of(sort.parts[1], python, *arguments, argument)
    result = python(*arguments)
    return (Fraction(result),) if sort == VEC else Fraction(result) if sort == REAL else result


@cache
def on_the_grid(term):
    if is_op(term, "borel"):  # as every function on a finite space is
        return all_of()
    if is_op(term, "forall") and (bound := term.args[0].variable).sort not in (OUTCOMES, VEC):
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
        LAW.name: lambda: model[PAST](0, 0, 0, SPACE.points[0]),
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


@pytest.mark.parametrize(
    ("law", "drawn", "is_met"),
    [
        ("uniform(2..3)", lambda k, outcome: 2 + coin(k, outcome), True),
        ("uniform(2..4)", lambda k, outcome: 2 + coin(k, outcome), False),
        ("bernoulli(0)", lambda k, outcome: 0, True),
        ("bernoulli(1)", lambda k, outcome: 1, True),
    ],
)
def test_an_index_or_a_coin_has_its_law(law, drawn, is_met):
    fair = {PAST: partial(past, p=Fraction(1, 2))}
    assert judged([f"random c[k]: {law}"], c=drawn, **fair)[0] is is_met


def test_conditioning_has_to_agree_with_the_law():
    fair = Law(tuple((outcome, Fraction(1, 4)) for outcome in SPACE.points))
    assert not judged(COUNTING, **{LAW.name: lambda: fair})[0]


def test_a_random_sequence_starts_at_its_fixed_value():
    assert judged(COUNTING, "a[k] >= a[0] for k in 0..T") == (True, True)
    block = ["random c[k]: bernoulli(1/4)", "real a[k+1]"]
    assert judged(block, "a[T] >= 0") == (True, True)
    assert not judged(block, **{"a" + DEFINED: lambda k, outcome: k == 0})[0]
    assert not judged(block, a=lambda k, outcome: 7)[0]


@pytest.mark.parametrize("line", ["let b[k] = norm({})", "assume norm({}) <= 9", "real b[k]"])
@pytest.mark.parametrize(("point", "is_met"), [(lambda k: k, True), (lambda k: 0, False)])
def test_a_minimiser_is_one_at_each_step_wherever_it_is_named(line, point, is_met):
    block = ["let F[k](w) = norm(w - k*v)^2", line.format("argmin(F[k])")]
    conclusion = "T == 2" if "{}" in line else "norm(argmin(F[k])) <= 9 for k in 0..T-1"
    model = {"argmin": lambda k, *_: point(k), "b": lambda k: 0, "F": lambda k, w: 0}
    assert judged(block, conclusion, **model) == (is_met, True)


@pytest.mark.parametrize(
    ("line", "orders"),
    [
        ("random g[k] for k in 0..T", set()),
        ("random g[k]: mean(0) for k in 0..T", {1}),
        ("random g[k]: variance(1) for k in 0..T", {2}),
        ("random g[k]: second_moment(1) for k in 0..T", {2}),
        ("random g: mean(0)\nrandom h[k] for k in 0..T", {1, 2}),
    ],
)
def test_no_more_integrability_is_assumed_than_is_stated(line, orders):
    """No finite space could show this."""
    text = f"integer T\n{line}\nclaim c: T >= 0"
    parts = subterms(*in_total_logic(parse_claims(text)[-1].claim).assumptions)
    assert {part.args[2].value for part in parts if is_op(part, "integrable")} == orders


def assumed_by(text):
    claim = in_total_logic(parse_claims(f"integer T\n{text}")[-1].claim)
    return [part for formula in claim.assumptions for part in conjuncts(stripped(formula))]


@pytest.mark.parametrize(
    ("law", "low", "high"), [("uniform(2..5)", 2, 5), ("bernoulli(1/4)", 0, 1)]
)
def test_every_outcome_of_a_draw_lies_in_its_range(law, low, high):
    """Its law alone would leave the null outcomes free."""
    parts = assumed_by(f"random c[k]: {law} for k in 0..T\nclaim c: T >= 0")
    (drawn,) = (p for p in parts if is_op(p, "between"))
    assert [end.value for end in drawn.args[1:]] == [low, high]


@pytest.mark.parametrize(("p", "is_met"), [("1/4", True), ("5/4", False), ("-1/4", False)])
def test_the_chance_of_a_coin_lies_between_0_and_1(p, is_met):
    parts = assumed_by(f"random c[k]: bernoulli({p}) for k in 0..T\nclaim c: T >= 0")
    assert Evaluator(Witness({})).value(all_of(*(p for p in parts if not p.free))) is is_met


def test_conditioning_on_more_of_the_past_keeps_each_earlier_law():
    def forgetful(block, step, place, outcome):  # right on average, but lacks the first coin later
        return past(BLOCK, 0, 0, outcome) if step else past(block, step + 1, place, outcome)

    text = "random c[k]: bernoulli(1/4) for k in 0..T\nclaim c: T >= 0"
    claim = parse_claims(f"integer T\n{text}")[-1].claim
    *_, tower = Reading(claim, program_of(claim)).conditioning()
    (own,) = tower.free
    for model, is_met in ((past, True), (forgetful, False)):
        witness = Witness({own: value_of(own.sort, model)}, spaces={OUTCOMES: SPACE})
        assert Evaluator(witness, lenient=True).value(on_the_grid(tower)) is is_met


def test_what_is_declared_before_the_draws_is_not_random():
    text = (
        "real y[k] for k in -T..0\nfor k in 0..T:\n    random c[k]: bernoulli(1/4)\n"
        "    let y[k+1] = c[k]\nclaim c: T >= 0"
    )
    equations = [part for part in assumed_by(text) if is_op(part, "eq")]
    (fixed,) = (e.args[1] for e in equations if spine(e.args[1])[0].name.startswith("y["))
    assert (spine(fixed)[0].name, spine(fixed)[1]) == ("y[·]", (Var("k", REAL),))
    assert OUTCOME not in fixed.free


def test_without_draws_there_is_no_outcome():
    text = "integer T\nreal a[k] for k in 0..T\nclaim c: a[T] == a[T]"
    claim = in_total_logic(parse_claims(text)[-1].claim)
    assert [variable.name for variable in claim.variables] == ["T", "a[]"]
    assert OUTCOME not in set(subterms(*claim.assumptions, claim.conclusion))


def test_a_property_that_no_draw_has_is_refused():
    claim = parse_claims("integer T\nrandom g[k]: mean(0) for k in 0..T\nclaim c: T >= 0")[-1].claim
    (mean,) = (part for part in subterms(*claim.assumptions) if is_op(part, "has_mean"))
    odd = tuple(replaced(formula, {mean: Num(1) > 0}) for formula in claim.assumptions)
    with pytest.raises(InputError, match="no property of a draw"):
        in_total_logic(Claim(claim.variables, odd, claim.conclusion))


def test_a_claim_that_no_reader_has_checked_is_refused_if_it_is_ill_formed():
    a, k = sequence("a", 1, REAL), Var("k", REAL)
    with pytest.raises(InputError, match="may both give"):
        in_total_logic(Claim((a,), (defines(a(0), 1), defines(a(0), 2)), a(0) > 0))
    with pytest.raises(InputError, match="also bound"):
        in_total_logic(Claim((a, k), (defines(a(0), k),), forall(k, a(0) == k)))
    with pytest.raises(InputError, match="needs all its indices"):
        in_total_logic(Claim((a,), (defines(a(0), 1),), a == a))


def conclusion_of(text):
    return in_total_logic(parse_claims(f"integer T\n{text}")[-1].claim).conclusion


NOISY = (
    "vector x[0], x[-1]\nfunction f: convex\nfor k in 0..T-1:\n"
    "    random g[k]: mean(0)\n    let x[k+1] = x[k] + g[k]\n"
)
NOISY_TABLE = (
    "for k in 0..T-1:\n    random g[k]: mean(0)\n    let x[k+1, j] = x[k, j] + g[k] for j in 1..T\n"
)


@pytest.mark.parametrize(
    ("left", "right", "is_same"),
    [
        ("x[0]", "x[1 - 1]", True),
        ("x[0]", "x[1]", False),
        ("x[0]", "x[-1]", False),
        ("x[0]", "x[T]", False),
        ("grad(f, x[T])", "grad(f, x[T])", True),
        ("grad(f, x[T])", "grad(f, x[1])", False),
        ("grad(f, x[T])", "grad(f, 2*x[T])", False),
    ],
)
def test_only_terms_that_are_written_alike_mean_the_same(left, right, is_same):
    equation = conjuncts(stripped(conclusion_of(f"{NOISY}claim c: {left} == {right}")))[-1]
    assert (equation.args[0] is equation.args[1]) is is_same


def stripped(formula):
    while is_op(formula, "forall", "implies"):
        formula = formula.args[0].body if formula.name == "forall" else formula.args[1]
    return formula


@pytest.mark.parametrize("point", ["x[k]", "k*x[0]", "k*v", "sum(x[j] for j in 0..k)"])
def test_each_step_has_a_subgradient_of_its_own(point):
    text = f"vector v\n{NOISY}claim c: grad(f, {point}) == 0 for k in 0..T"
    chosen = conjuncts(stripped(conclusion_of(text)))[-1].args[0]
    head, arguments = spine(chosen)
    assert head.name.startswith("subgrad@")
    assert {Var("k", REAL)} == {a for a in arguments if isinstance(a, Var) and a.sort == REAL}


@pytest.mark.parametrize(("point", "count"), [("k*T*v", 1), ("k*v + j*v", 2)])
def test_subgradients_form_a_sequence_with_an_index_for_each_that_they_use(point, count):
    text = f"vector v\nfunction f: convex\nclaim c: grad(f, {point}) == 0"
    formula = stripped(conclusion_of(f"{text} for k in 0..T for j in 0..T"))
    head, indices = spine(conjuncts(formula)[-1].args[0])
    assert arity(head) == len(indices) == count


def test_a_subgradient_at_a_single_draw_is_a_measurable_choice_and_no_sequence():
    parts = assumed_by("function f: convex\nrandom g: mean(0)\nclaim c: grad(f, g) == 0")
    heads = [spine(part.args[0].body)[0] for part in parts if is_op(part, "borel")]
    assert [arity(head) for head in heads if head.name.startswith("subgrad@")] == [0]


def test_a_subgradient_may_depend_on_the_index_of_a_sum():
    conclusion = "sum(norm(grad(f, (j + 1)*v)) for j in 1..T) == 2"
    model = {"subgrad": lambda j: 1, "b": lambda k: 0, "a": lambda k: 0}
    assert judged(["real b[k]"], conclusion, **model) == (True, True)


def test_a_minimiser_may_depend_on_all_that_is_declared():
    text = "function f[k] for k >= 0\nclaim c: argmin(f[k + T]) == 0 for k in 0..T"
    chosen = conjuncts(stripped(conclusion_of(text)))[-1].args[0]
    assert spine(chosen)[0].name.startswith("argmin@")


@pytest.mark.parametrize(
    ("line", "conclusion", "holds"),
    [
        ("let b[k] = k + 1", "b[1] == 2", True),
        ("let b[k] = k + 1", "b[2] == 3", False),
        ("let b[k](real t) = t", "b[t](5) == 5 for t in 0..1", True),
        ("let b[k](real t) = t", "b[t+1](0) == 0 for t in 0..1", False),
    ],
)
def test_a_name_for_a_formula_is_defined_only_in_its_range(line, conclusion, holds):
    assert judged([line], conclusion, b=lambda *_: 0) == (True, holds)


def test_only_a_start_outside_every_range_is_replaced_by_its_fixed_value():
    text = (
        "for j in 1..T:\n    vector x[0, j]\n" + NOISY_TABLE + "claim c: x[0, j] == 0 for j in 1..T"
    )
    conditions = conjuncts(stripped(conclusion_of(text)))
    assert spine(conditions[0])[0].name == "x[,]" + DEFINED


def test_a_start_without_draws_stays_an_element():
    text = "vector x[0]\nlet x[k+1] = x[k] for k in 0..T\nclaim c: x[0] == 0"
    assert spine(conjuncts(conclusion_of(text))[-1].args[0])[0].name == "x[]"


@pytest.mark.parametrize(("index", "name"), [("0", "x[0]"), ("1 - 1", "x[0]"), ("-1", "x[-1]")])
def test_a_declared_start_of_a_random_sequence_is_a_plain_variable(index, name):
    assert conclusion_of(f"{NOISY}claim c: x[{index}] == 0").free == {Var(name, VEC)}


def test_each_start_of_a_table_is_its_own_variable():
    text = (
        "vector x[0, 1], x[0, 2]\nfor k in 0..T-1:\n    random g[k]: mean(0)\n"
        "    let x[k+1, j] = x[k, j] + g[k] for j in 1..2\nclaim c: x[0, 2] == 0"
    )
    assert conclusion_of(text).free == {Var("x[0, 2]", VEC)}


def test_a_start_that_a_let_gives_keeps_its_value():
    text = NOISY.replace("vector x[0], x[-1]", "vector v\nlet x[0] = v") + "claim c: x[0] == v"
    assert {"x[]", "v"} <= {variable.name for variable in conclusion_of(text).free}


@pytest.mark.parametrize("point", ["x[{}]", "2*x[{}] + v", "sum(x[{}] + j*v for j in 1..T)"])
@pytest.mark.parametrize("lines", [NOISY, "vector x[k] for k in 0..T\nfunction f: convex\n"])
def test_a_subgradient_at_one_index_is_that_of_the_range_there(point, lines):
    at_the_end, at_k = (f"grad(f, {point.format(index)})" for index in "Tk")
    text = f"vector v\n{lines}claim c: {at_the_end} == {at_k} for k in 0..T"
    left, right = conjuncts(stripped(conclusion_of(text)))[-1].args
    assert spine(left)[0] is spine(right)[0]
    assert left is not right


@pytest.mark.parametrize(
    ("choice", "is_one"),
    [("argmin(h[0])", True), ("grad(f, v)", True), ("argmin(F)", False), ("grad(f, g)", False)],
)
def test_a_choice_is_a_single_one_unless_a_draw_changes_it(choice, is_one):
    text = (
        "function f: convex\nfunction h[k] for k in 0..T\nvector v\nrandom g: mean(0)\n"
        f"let F(w) = norm(w - g)^2\nclaim c: {choice} == 0"
    )
    assert any(is_op(part, "argmin", "subgrad") for part in subterms(conclusion_of(text))) is is_one


def test_a_declared_start_does_not_make_the_later_elements_defined():
    conditions = conjuncts(stripped(conclusion_of(f"{NOISY}claim c: x[T] == 0")))
    assert spine(conditions[0])[0].name == "x[]" + DEFINED


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("random i[k]: uniform(0..T) for k in 0..T\nclaim c: E(i[T] given i[0]) >= 0", "random"),
        (
            "function f[k]: convex for k in 0..T\nclaim c: sum(argmin(f[k]) for k in 0..T) == 0",
            "name it with let",
        ),
    ],
)
def test_what_has_no_meaning_is_refused(lines, cause):
    with pytest.raises(InputError, match=cause):
        conclusion_of(lines)
