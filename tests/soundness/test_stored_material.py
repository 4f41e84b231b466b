"""Stored proofs and witnesses that are damaged: never a traceback, a hang or a false theorem."""

import json
import subprocess
import sys
from collections import Counter
from functools import cache
from random import Random

import pytest

from tests.soundness import corruption
from tests.soundness.corruption import at, edited, fuzzed, places, proves, refutes, survey
from tests.soundness.lengths import LONG
from verify.deadline import Deadline
from verify.kernel.errors import KernelError
from verify.language.reader import parse_claims
from verify.notation.showing import describe
from verify.prove.search import prove
from verify.refute import find_instance, refute
from verify.runner.library import Library
from verify.runner.loading import load
from verify.runner.stack import with_deep_stack
from verify.runner.tasks import ATTAINS, STATEMENT, claim_of, tasks_of
from verify.store import proofs, witnesses
from verify.store.lemmas import replay
from verify.witness.evaluation import check

# With the factor 6 each is true and tight. With a larger one it is false.
CLAIMS = {
    "young": "real h\nvector u, v\nassume h > 0\n"
    "claim c: {}*dot(u, v) <= 3*h*dot(u, u) + 3*dot(v, v)/h",
    "cases": "real a, b\nassume b != 0\nclaim c: {}*max(a, 0)*b/b <= 3*(a + abs(a))",
    "step": "vector x\nfunction f: convex, smooth(1)\n"
    "claim c: {}*(f(x - grad(f, x)) - f(argmin(f))) <= norm(x - argmin(f))^2",
}
# Damaged copies of each forgery, and of each proof and each witness of the paper.
FORGERIES, PROOFS, WITNESSES = (5000, 20, 50) if LONG else (150, 2, 2)
# The quick run leaves out the proofs with more steps, and those that cite a lemma.
FEW_STEPS = 20
AMPLE_SECONDS = 600


def claim_with(name, factor):
    return parse_claims(CLAIMS[name].format(factor))[0].claim


def as_stored(data):
    return json.loads(json.dumps(data))


@cache
def material(name):
    claim = claim_with(name, 6)
    proof = proofs.dump(prove(claim, (), Deadline.after(AMPLE_SECONDS)))
    instance = witnesses.dump(find_instance(claim, Deadline.after(AMPLE_SECONDS)))
    return as_stored([proof, instance])


@pytest.fixture(scope="module")
def library():
    return Library(load([]))


def stored_in(library):
    for entry in library.paper.entries.values():
        yield from ((task, library.stored(task)) for task in tasks_of(entry))


@pytest.mark.parametrize("name", CLAIMS if LONG else ["young"])
def test_each_corrupted_field_is_rejected_also_without_assertions(name):
    (proof, instance), false = material(name), claim_with(name, "6.000001")
    witness = as_stored(witnesses.dump(refute(false, Deadline.after(AMPLE_SECONDS))))
    assert proves(claim_with(name, 6), proof, instance) and refutes(false, witness)
    given = [CLAIMS[name].format(6), proof, instance, CLAIMS[name].format("6.000001"), witness]
    command = [sys.executable, "-O", corruption.__file__]
    optimised = subprocess.check_output(command, input=json.dumps(given), text=True)
    (of_proof, proving), (of_witness, refuting) = found = survey(*given)
    print(f"\n{name}: {len(proving)} of {of_proof} corrupted proofs are still proofs,", end=" ")
    print(f"{len(refuting)} of {of_witness} corrupted witnesses still witnesses")
    assert json.loads(optimised) == as_stored([False, found])
    # What is left is another valid proof: a bound variable has a new name, a sum has a new order,
    # or something that is not needed has gone. No changed number, operator or rule is among them.
    for path, *_ in proving:
        renames = path[0] == "terms" and at(proof, path[:2])[0] == "var" and path[2:] == (1,)
        assert renames or (path[0] != "terms" and not isinstance(at(proof, path), str)), path
    assert len(proving) < of_proof / 20
    # A witness may move along the worst cases, but it never refutes the true claim.
    assert len(refuting) < of_witness / 10
    assert not any(refutes(claim_with(name, 6), edited(witness, *change)) for change in refuting)


@pytest.mark.parametrize("name", CLAIMS)
def test_no_damage_makes_a_proof_of_the_false_neighbour(name):
    """The forgery states the false claim throughout, so only its arithmetic can give it away."""
    proof, instance = material(name)
    false, random = claim_with(name, 61), Random(name)
    forged = edited(proof, ("terms", proof["terms"].index("6")), "61")
    with pytest.raises(KernelError, match="certificate"):
        replay(forged, corruption.no_entry)
    paths = list(places(forged))
    for _ in range(FORGERIES):
        assert not proves(false, fuzzed(forged, paths, random), instance)


def test_no_damage_to_a_proof_of_the_paper_crashes_its_reader(library):
    """`replayed` gives a theorem of the entry's own statement or nothing, and raises nothing."""
    fates = Counter()

    def replay_damaged(task, proof):
        entry, paths, random = library.paper[task.id], list(places(proof)), Random(task.id)
        for _ in range(PROOFS):
            damaged, deadline = fuzzed(proof, paths, random), Deadline.after(AMPLE_SECONDS)
            replayed = library.replayed(entry, entry.standing, {"proof": damaged}, deadline)
            fates["accepted" if replayed else "rejected"] += 1

    for task, stored in stored_in(library):
        rules = [rule for rule, *_ in stored["proof"]["steps"]] if "proof" in stored else []
        if rules and (LONG or (len(rules) <= FEW_STEPS and "lemma" not in rules)):
            with_deep_stack(lambda task=task, stored=stored: replay_damaged(task, stored["proof"]))
    print(f"\n{fates.total()} damaged proofs: {dict(fates)}")
    assert fates["rejected"] > 3 * fates["accepted"]


@pytest.mark.slow
def test_no_damage_to_a_witness_of_the_paper_crashes_or_refutes_a_true_statement(library):
    statuses = Counter()
    for task, stored in stored_in(library):
        data = stored.get("witness") or stored.get("instance")
        if task.part == ATTAINS or data is None:
            continue
        claim, paths = claim_of(library.paper[task.id], task.part), list(places(data))
        random = Random(str(task))
        for _ in range(WITNESSES):
            damaged = fuzzed(data, paths, random)
            try:
                finding = check(claim, witnesses.load(damaged), effort=20_000)
            except KernelError:
                statuses["malformed"] += 1
                continue
            describe(finding.witness)
            statuses[finding.status] += 1
            assert task.part != STATEMENT or finding.status not in ("fails", "undefined"), damaged
    print(f"\n{statuses.total()} damaged witnesses: {dict(statuses)}")
    assert {"malformed", "unmet", "holds"} <= statuses.keys()


@pytest.mark.slow
def test_a_certificate_that_takes_for_ever_is_stopped(cli, write):
    write("a.claims", "real a\nclaim square: a^2 >= 0")
    squarings = [["mul", row, row] for row in range(1, 60)]
    terms = [["var", "a", "Real"], "3", *squarings, ["le", 0, 60]]
    proof = {"terms": terms, "parts": [], "steps": [["assume", 61]]}
    write("certificates/square.json", json.dumps({"format": 1, "statement": {"proof": proof}}))
    entry = cli("check", "a.claims", "--json", "--timeout", 1).entries["square"]
    # Whether the time that is left suffices for a new proof depends on the machine.
    assert entry["verdict"] in ("proved", "tested", "unknown")
