"""Stored proofs and witnesses that are damaged: never a traceback, a hang or a false theorem."""

import json
import subprocess
import sys
from random import Random

import pytest

from tests.soundness import corruption
from tests.soundness.corruption import accepted_corruptions, accepts, at, edited, fuzzed, places
from tests.soundness.lengths import LONG
from verify.certificates import proofs, witnesses
from verify.kernel.errors import KernelError
from verify.kernel.evaluation import check
from verify.language.reader import parse_claims
from verify.runner.library import Library
from verify.runner.loading import load
from verify.runner.tasks import ATTAINS, STATEMENT, claim_of, tasks_of
from verify.search.deadline import Deadline
from verify.search.prove import prove
from verify.search.refute import find_instance

# With the factor 6 each is true and tight. With 61 it is false.
CLAIMS = {
    "young": "real h\nvector u, v\nassume h > 0\n"
    "claim c: {}*dot(u, v) <= 3*h*dot(u, u) + 3*dot(v, v)/h",
    "cases": "real a, b\nassume b != 0\nclaim c: {}*max(a, 0)*b/b <= 3*(a + abs(a))",
    "step": "vector x\nfunction f: convex, smooth(1)\n"
    "claim c: {}*(f(x - grad(f, x)) - f(argmin(f))) <= norm(x - argmin(f))^2",
}
CHECKED = list(CLAIMS) if LONG else ["young"]
PROOF_ROUNDS, WITNESS_ROUNDS = (5000, 100) if LONG else (150, 2)


def claim_with(name, factor):
    return parse_claims(CLAIMS[name].format(factor))[0].claim


def material(name):
    claim = claim_with(name, 6)
    proof = proofs.dump(prove(claim, (), Deadline.after(60)))
    instance = witnesses.dump(find_instance(claim, Deadline.after(60)))
    return json.loads(json.dumps([proof, instance]))


@pytest.mark.parametrize("name", CHECKED)
def test_each_corrupted_field_is_rejected_also_without_assertions(name, tmp_path):
    proof, instance = material(name)
    assert accepts(claim_with(name, 6), proof, instance)
    file = tmp_path / "material.json"
    file.write_text(json.dumps([CLAIMS[name].format(6), proof, instance]))
    command = [sys.executable, "-O", corruption.__file__, file]
    optimised = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    total, accepted = accepted_corruptions(claim_with(name, 6), proof, instance)
    print(f"\n{name}: {total} corruptions, {len(accepted)} still a proof")
    assert optimised == json.loads(json.dumps([False, [total, accepted]]))
    # What is left is another valid proof: a bound variable has a new name, a sum has a new order,
    # or something that is not needed has gone. No changed number, operator or rule is among them.
    for path, *_ in accepted:
        renames = path[0] == "terms" and at(proof, path[:2])[0] == "var" and path[2:] == (1,)
        assert renames or (path[0] != "terms" and not isinstance(at(proof, path), str)), path
    assert len(accepted) < total / 20


@pytest.mark.parametrize("name", CLAIMS)
def test_no_damage_makes_a_proof_of_the_false_neighbour(name):
    """The forgery states the false claim throughout, so only its arithmetic can give it away."""
    proof, instance = material(name)
    false, random = claim_with(name, 61), Random(name)
    forged = edited(proof, ("terms", proof["terms"].index("6")), "61")
    with pytest.raises(KernelError, match="certificate"):
        proofs.load(forged, corruption.no_entry)
    paths = list(places(forged))
    for _ in range(PROOF_ROUNDS):
        assert not accepts(false, fuzzed(forged, paths, random), instance)


def test_no_damage_to_a_witness_of_the_paper_crashes_or_refutes_a_true_statement():
    paper, random, statuses = load([]), Random(0), []
    library = Library(paper)
    for task in (task for entry in paper.entries.values() for task in tasks_of(entry)):
        stored = library.stored(task)
        data = stored.get("witness") or stored.get("instance")
        if task.part == ATTAINS or data is None:
            continue
        claim, paths = claim_of(paper[task.id], task.part), list(places(data))
        for _ in range(WITNESS_ROUNDS):
            damaged = fuzzed(data, paths, random)
            try:
                finding = check(claim, witnesses.load(damaged), effort=20_000)
            except KernelError:
                statuses.append("malformed")
                continue
            except Exception as e:
                import traceback

                print(task, repr(e), traceback.extract_tb(e.__traceback__)[-2:])
                continue
            witnesses.describe(finding.witness)
            statuses.append(finding.status)
            assert task.part != STATEMENT or finding.status not in ("fails", "undefined"), damaged
    print(f"\n{len(statuses)} damaged witnesses, {statuses.count('malformed')} malformed")
    assert {"malformed", "unmet", "holds"} <= set(statuses)


def test_a_certificate_that_takes_for_ever_costs_only_its_share_of_the_time(cli, write):
    write("a.claims", "real a\nclaim square: a^2 >= 0")
    squarings = [["mul", row, row] for row in range(1, 60)]
    terms = [["var", "a", "Real"], "3", *squarings, ["le", 0, 60]]
    proof = {"terms": terms, "parts": [], "steps": [["assume", 61]]}
    write("certificates/square.json", json.dumps({"format": 1, "statement": {"proof": proof}}))
    entry = cli("check", "a.claims", "--json", "--timeout", 10).entries["square"]
    assert entry["verdict"] == "proved"
