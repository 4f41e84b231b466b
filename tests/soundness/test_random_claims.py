"""Random claims, decided by verify and by z3, with every witness evaluated a second time."""

from collections import Counter
from fractions import Fraction
from time import process_time
from traceback import format_exception

import pytest

from tests.soundness.lengths import LONG
from tests.soundness.random_claims import RandomClaim, random_claim
from tests.soundness.second_opinion import Exact, ask_z3, status
from verify.deadline import Deadline
from verify.kernel.errors import KernelError
from verify.language.reader import parse_claims
from verify.logic.vocabulary.functions import grad
from verify.notation.text import text
from verify.prove.search import prove, prove_vacuous
from verify.refute import find_instance, refute
from verify.witness.evaluation import Evaluator, Formula, Surd
from verify.witness.verdicts import Proof, Refutation, Undefinedness, Vacuity

pytestmark = pytest.mark.slow

CLAIMS = 10_000 if LONG else 120
# Of processor time, for each search. An easy claim takes a few milliseconds.
SECONDS = 0.04


def budget():
    return Deadline.after(SECONDS, process_time)


def decide(claim):
    """Every verdict that the kernel accepts, with its witness. The prover gets false claims too."""
    verdicts = {}
    theorem = prove(claim, (), budget())
    witness = refute(claim, budget(), quick=True)
    if witness is None and theorem is None:
        witness = refute(claim, budget())
    if witness is not None:
        try:
            verdicts["refuted"] = Refutation(claim, witness).witness
        except KernelError:
            verdicts["undefined"] = Undefinedness(claim, witness).witness
    if theorem is not None or witness is None:
        instance = witness or find_instance(claim, budget(), quick=True)
        if theorem is not None and instance is not None:
            verdicts["proved"] = Proof(claim, theorem, instance).instance
        elif instance is None and (absurd := prove_vacuous(claim, budget())) is not None:
            Vacuity(claim, absurd)
            verdicts["vacuous"] = None
    return verdicts


def exact(value):
    match value:
        case tuple():
            return [*map(exact, value)]
        case Surd(roots):
            return sum(exact(radicand).root(2) * exact(weight) for radicand, weight in roots)
        case Formula(term, values):
            meaning = Exact({variable.name: exact(value) for variable, value in values.items()})
            return meaning.read(text(term).replace("^", "**"))[1]
    return Exact.number(Fraction(value))


def values_of(claim, witness):
    """A function gives its values and gradients at x and y. They are not taken on trust: if they
    meet the interpolation inequalities, then some function of the class has them."""
    values = {v.name: exact(value) for v, value in witness.values.items() if v.name != "f"}
    named, evaluator = {variable.name: variable for variable in claim.variables}, Evaluator(witness)
    for point in "xy" if "f" in named else "":
        f, x = named["f"], named[point]
        values[f"f{point}"] = exact(evaluator.value(f(x)))
        values[f"g{point}"] = exact(evaluator.value(grad(f, x)))
    return values


def compare(written):
    """verify's verdict and z3's answer, unless they contradict each other."""
    claim = parse_claims(written.text)[0].claim
    verdicts = decide(claim)
    assert len(verdicts) <= 1, list(verdicts)
    verdict, witness = next(iter(verdicts.items()), ("unknown", None))
    if witness is not None:
        expected = "holds" if verdict == "proved" else verdict
        assert status(written, values_of(claim, witness)) == expected
    answers = []
    for dimension in (1, 2, 3) if "vector" in written.variables.values() else (1,):
        answers.append(ask_z3(written, dimension, to_break=verdict != "vacuous"))
        if answers[-1] == "sat":
            break
    answer = "false" if "sat" in answers else "open" if "unknown" in answers else "true"
    if verdict in ("proved", "vacuous"):
        assert answer != "false", verdict
    elif witness is not None and witness.dimension <= len(answers):
        assert answer != "true", verdict
    return verdict, answer


def test_no_verdict_contradicts_z3_or_the_second_evaluator():
    tally, seen, seed, faults = Counter(), set(), 0, []
    while len(seen) < CLAIMS:
        written, seed = random_claim(seed), seed + 1
        if written.text not in seen:
            seen.add(written.text)
            try:
                tally[compare(written)] += 1
            except Exception as error:  # a long run should show all its faults at once
                faults.append(seed - 1)
                print(f"\nseed {seed - 1}:\n{written.text}", *format_exception(error), sep="\n")
    print(f"\n{CLAIMS} distinct claims\n| verify | z3: true | false | open |\n|---|---|---|---|")
    for verdict in ("proved", "vacuous", "refuted", "undefined", "unknown"):
        counts = " | ".join(str(tally[verdict, answer]) for answer in ("true", "false", "open"))
        print(f"| `{verdict}` | {counts} |")
    assert faults == []
    # Or the comparison would pass for want of verdicts.
    verdicts = Counter(verdict for verdict, _ in tally.elements())
    assert min(verdicts["proved"], verdicts["refuted"]) > CLAIMS / 10


@pytest.mark.parametrize(
    ("conclusion", "answers"),
    [
        ("abs(dot(x, y)) == norm(x)*norm(y)", ["unsat", "sat"]),
        ("2*a*b <= (1 - 1e-9)*(a**2 + b**2)", ["sat", "sat"]),
        ("a/a == 1", ["sat", "sat"]),
        ("sqrt(a) >= 0", ["sat", "sat"]),
        ("2*n != 1", ["unsat", "unsat"]),
    ],
)
def test_z3_sees_what_a_careless_prover_would_miss(conclusion, answers):
    claim = RandomClaim([], conclusion)
    assert [ask_z3(claim, n, to_break=True, milliseconds=60_000) for n in (1, 2)] == answers


@pytest.mark.parametrize(
    ("a", "expected"), [(3, "refuted"), (2, "holds"), (0, "undefined"), (-1, "unmet")]
)
def test_the_second_evaluator_tells_the_outcomes_apart(a, expected):
    claim = RandomClaim(["sqrt(a) >= 0"], "sqrt(a)*sqrt(8)/a == 2")
    assert status(claim, {"a": exact(a)}) == expected


@pytest.mark.parametrize("seed", [696, 1377, 2919])
def test_a_false_part_settles_a_conjunction_whose_other_part_is_undefined(seed):
    assert compare(random_claim(seed)) == ("refuted", "false")
