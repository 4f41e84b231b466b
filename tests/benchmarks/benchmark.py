"""verify beside PEPit and z3, as whole processes. Prints a Markdown table."""

import argparse
import compileall
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from importlib.metadata import version
from pathlib import Path

from gallery import compared, summary
from links import paper as paper_of, seconds_after_a_save
from processes import ROOT, measure

HERE = Path(__file__).resolve().parent
KNOWN = ROOT / "tests" / "claims"
ANSWERS = {"true": "proved", "false": "refuted", "undefined": "undefined", "vacuous": "vacuous"}
KNOWN_ANSWER_SECONDS = 20
# Runs of about a second are repeated, and the median is kept.
REPEATS = 3
PEPIT_SECONDS, Z3_SECONDS, SUITE_SECONDS = 60, 10, 900
ONE_STEP = "PEPit, N = 1"
RELEASE = "2c704be"

DESCENT = """\
real L
vector start
function f: convex, smooth(L)
assume L > 0
let N = {steps}, best = argmin(f), x[0] = start
let x[k+1] = x[k] - grad(f, x[k])/L for k in 0..N-1
claim rate: f(x[N]) - f(best) <= L/(4*N + 2)*norm(start - best)^2
"""
OPEN = """\
real L
vector x[0]
function f: convex, smooth(L)
assume L > 0
let N = {steps}, best = argmin(f), y[0] = x[0]
for k in 0..N-1:
    let x[k+1] = y[k] - grad(f, y[k])/L
    let y[k+1] = x[k+1]{momentum}
claim rate: f(x[N]) - f(best) <= ?c*L*norm(x[0] - best)^2
"""
# For each command of peers.py: its name, its momentum, and the known constant for n steps.
METHODS = {
    "pepit": ("gradient descent", "", lambda n: Fraction(1, 4 * n + 2)),
    "momentum": (
        "momentum k/(k + 3)",
        " + k/(k + 3)*(x[k+1] - x[k])",
        lambda n: Fraction(2, n * n + 5 * n + 6),
    ),
}
ONE_OF_MANY = """\
context step {n}
vector x
function f: convex, smooth({n})
let best = argmin(f)
claim step-{n}: f(x - grad(f, x)/{n}) - f(best) <= {n}/6*norm(x - best)^2
"""


@dataclass(frozen=True)
class Row:
    work: str
    ours: object
    theirs: object
    result: str

    def __str__(self):
        cells = (self.work, self.ours, self.theirs, self.result)
        return f"| {' | '.join(map(str, cells))} |"


def check(*words, repeats=1):
    return measure(sys.executable, "-m", "verify", "check", *words, repeats=repeats)


def entries(run):
    return json.loads(run.output)["entries"]


def all_proved(run):
    return all(entry["verdict"] == "proved" for entry in entries(run))


@cache
def pepit(steps, method="pepit"):
    repeats = 2 * REPEATS - 1 if steps == 1 else REPEATS if steps <= 20 else 1
    command = (sys.executable, HERE / "peers.py", method, steps)
    run = measure(*command, repeats=repeats, limit=PEPIT_SECONDS)
    if not run.stopped and abs(float(run.output) / METHODS[method][2](steps) - 1) > 1e-3:
        raise SystemExit(f"PEPit did not find the bound for {steps} steps: {run.output}")
    return run


def times(ours, theirs):
    return f"{'< ' if theirs.stopped else ''}{ours.wall / theirs.wall:.2f}× time"


def against_one_step(work, run, right):
    result = times(run, pepit(1)) + ("" if right else ", **not all pass**")
    return Row(work, run, ONE_STEP, result)


def holes(folder):
    """Both sides find the constant."""
    for method, count in (("pepit", 5), ("pepit", 20), ("pepit", 40), ("momentum", 20)):
        (name, momentum, known), file = METHODS[method], folder / f"open-{method}-{count}.claims"
        file.write_text(OPEN.format(steps=count, momentum=momentum))
        ours, theirs = check(file, "--json", "--fresh", repeats=REPEATS), pepit(count, method)
        hole = entries(ours)[0]["holes"]["c"]
        is_right = hole == {"value": str(known(count)), "tight": True, "tight_at": []}
        found = f"`{hole['value']}`, {'tight' if is_right else '**not the tight value**'}"
        result = f"{found}, {times(ours, theirs)}, {ours.memory / theirs.memory:.2f}× memory"
        yield Row(f"Finding the rate: {name}, N = {count}", ours, f"PEPit: {theirs}", result)


def descent(folder, steps):
    file = folder / f"descent-{steps}.claims"
    file.write_text(DESCENT.format(steps=steps))
    return file


def steps_row(folder, steps):
    repeats = REPEATS if steps <= 40 else 1
    words = (descent(folder, steps), "--json", "--fresh", "--timeout", 2 * PEPIT_SECONDS)
    ours, theirs = check(*words, repeats=repeats), pepit(steps)
    memory = f"{'< ' if theirs.stopped else ''}{ours.memory / theirs.memory:.2f}× memory"
    result = f"`{entries(ours)[0]['verdict']}`, {times(ours, theirs)}, {memory}"
    work = f"Gradient descent, N = {steps}"
    return Row(work, ours, f"PEPit: {theirs}", result)


def steps(folder):
    for count in (1, 10, 20, 40):
        yield steps_row(folder, count)


def hundred(folder):
    yield steps_row(folder, 100)


def stored(folder):
    file = descent(folder, 40)
    check(file, "--store")
    run = check(file, "--json", repeats=2 * REPEATS - 1)
    result = f"`{entries(run)[0]['verdict']}`, {times(run, pepit(40))}"
    yield Row("N = 40 from a stored certificate", run, "PEPit, N = 40", result)


def z3(folder):
    for count, dimension in ((1, 1), (1, 2), (10, 1)):
        command = (sys.executable, HERE / "peers.py", "z3", count, dimension)
        theirs = measure(*command, limit=Z3_SECONDS)
        ours = check(descent(folder, count), "--json", "--fresh", repeats=REPEATS)
        answer = "no answer" if theirs.stopped else theirs.output.strip()
        result = f"`{entries(ours)[0]['verdict']}`, {times(ours, theirs)}; z3: {answer}"
        yield Row(f"N = {count}; z3 in dimension {dimension}, L = 1", ours, f"z3: {theirs}", result)


def gallery(_):
    ours, theirs, pairs = compared()
    yield Row(f"The gallery's {len(pairs)} values", ours, f"PEPit: {theirs}", summary(pairs))


def paper(_):
    run = check("--json")
    passed = all(entry["passed"] for entry in entries(run))
    yield against_one_step("The whole paper, stored certificates", run, passed)


def only(_):
    """A lemma that rests on little, and the theorem that rests on most."""
    for id in ("lemma-15", "theorem-72"):
        run = check("--json", "--only", id, repeats=REPEATS)
        yield against_one_step(f"`--only {id}`", run, entries(run)[0]["passed"])


def scaling(folder):
    runs = []
    for count in (50, 500):
        file = folder / f"many-{count}.claims"
        file.write_text("".join(ONE_OF_MANY.format(n=n + 1) for n in range(count)))
        runs.append(check(file, "--json", "--fresh"))
    few, many = runs
    yield Row("500 independent claims", many, f"50 claims: {few}", times(many, few))
    growth = many.worker_memory / few.worker_memory
    sizes = (f"{many.worker_memory:.0f} MB", f"50 claims: {few.worker_memory:.0f} MB")
    yield Row("Their largest worker", *sizes, f"{growth:.2f}×")


def links(folder):
    few, many = (check(paper_of(folder, count), "--json", "--fresh") for count in (20, 200))
    result = times(many, few) + ("" if all_proved(many) else ", **not all pass**")
    yield Row("A paper of 200 links", many, f"20 links: {few}", result)
    seconds = seconds_after_a_save(paper_of(folder, 100), REPEATS)
    work, result = "A save under `--watch`: 100 links, one edited", seconds / pepit(1).wall
    yield Row(work, f"{seconds:.2f} s", ONE_STEP, f"{result:.2f}× time")


def known_answers(work, verdicts):
    """`verdicts` counts pairs of the right verdict and the one given."""
    decided = sum(n for (right, given), n in verdicts.items() if given == right)
    short = {"unknown": ANSWERS.values(), "tested": ["proved"]}
    wrong = sum(n for (r, given), n in verdicts.items() if r not in short.get(given, [given]))
    result = f"{decided} of {verdicts.total()}, {wrong} wrong"
    return Row(work, "", "", result)


def theorems(folder):
    """Each theorem is a process of its own, with its lemmas and its instance."""
    blocks = (KNOWN / "theorems" / "true.claims").read_text().split("\n\n")
    runs = []
    for number, block in enumerate(blocks):
        (file := folder / f"theorem-{number}.claims").write_text(block)
        runs.append(check(file, "--json"))
    median = sorted(runs, key=lambda run: run.wall)[len(runs) // 2]
    result = f"{times(median, pepit(1))}; {sum(map(all_proved, runs))} of {len(runs)} `proved`"
    yield Row("The median whole theorem", median, ONE_STEP, result)


def literature(_):
    """Each claim in a process of its own."""
    runs = []
    for name in ("true", "false"):
        file, verdicts = KNOWN / "literature" / f"{name}.claims", Counter()
        for id in re.findall(r"^claim ([\w.-]+)", file.read_text(encoding="utf-8"), re.MULTILINE):
            words = ("--json", "--fresh", "--timeout", KNOWN_ANSWER_SECONDS, "--only", id)
            runs.append(check(file, *words))
            verdicts[ANSWERS[name], entries(runs[-1])[0]["verdict"]] += 1
        yield known_answers(f"Literature: {name} claims {ANSWERS[name]}", verdicts)
    median = sorted(runs, key=lambda run: run.wall)[len(runs) // 2]
    yield against_one_step("Literature: the median claim", median, True)
    most = max(run.memory for run in runs)
    yield Row("Literature: the most memory", "", "", f"{most:.0f} MB")


def traps(_):
    verdicts = Counter()
    for file in sorted(KNOWN.glob("traps/*.claims")):
        run = check(file, "--json", "--fresh", "--timeout", KNOWN_ANSWER_SECONDS)
        verdicts.update((ANSWERS[file.stem], entry["verdict"]) for entry in entries(run))
    yield known_answers("Traps decided", verdicts)


def recheck(_):
    proofs, tests = (measure(sys.executable, HERE / "halves.py", h) for h in ("proofs", "tests"))
    work = f"Re-checking the paper's {int(proofs.output)} stored proofs"
    theirs = f"{int(tests.output)} property tests: {tests}"
    yield Row(work, proofs, theirs, times(proofs, tests))


def suite(folder):
    """The quick tests of this tree beside all those of version 0.1, each already compiled."""
    subprocess.run(["git", "clone", "-qn", ROOT, released := folder / "released"], check=True)
    subprocess.run(["git", "-C", released, "checkout", "-q", RELEASE], check=True)
    runs = []
    for tree in (ROOT, released):
        measure("make", "-C", tree, "test", "PYTEST_ADDOPTS=--collect-only", limit=SUITE_SECONDS)
        runs.append(measure("make", "-C", tree, "test", limit=SUITE_SECONDS))
    ours, theirs = runs
    result = times(ours, theirs) + ("" if "failed" not in ours.output else ", **not all pass**")
    yield Row("`make test`", f"{ours.wall:.0f} s", f"Version 0.1: {theirs.wall:.0f} s", result)


GROUPS = (
    holes,
    steps,
    hundred,
    stored,
    z3,
    gallery,
    paper,
    only,
    scaling,
    links,
    theorems,
    literature,
    traps,
    recheck,
    suite,
)


def machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    peers = ", ".join(f"{p} {version(p)}" for p in ("PEPit", "cvxpy", "clarabel", "z3-solver"))
    cores = f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}"
    return f"{cores}, load {os.getloadavg()[0]:.1f}; Python {platform.python_version()}, {peers}."


def main():
    groups = {group.__name__: group for group in GROUPS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(groups)}; all by default")
    chosen = parser.parse_args().rows or groups
    if unknown := set(chosen) - set(groups):
        parser.error(f"there are no rows called {', '.join(sorted(unknown))}")
    compileall.compile_dir(ROOT / "verify", quiet=1)
    print(f"{machine()}\n\n| Work | verify | Compared with | Result |")
    print("|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen:
            for row in groups[name](Path(folder)):
                print(row, flush=True)


if __name__ == "__main__":
    main()
