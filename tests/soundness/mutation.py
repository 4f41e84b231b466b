"""Mutation testing of the kernel, as a pytest plugin: `python -m tests.soundness.mutation`.

The tests are collected once, and run once to see which lines each reaches. Each mutant then gets a
forked process, which runs the tests that reach its line until one fails.
"""

import argparse
import gc
import multiprocessing
import os
import resource
import signal
import sys
import tomllib
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path
from random import Random
from time import process_time
from types import FunctionType

import pytest
from _pytest.runner import runtestprotocol

from tests.soundness.mutants import mutants_of
from verify.logic import terms
from verify.witness import evaluation

HERE = Path(__file__).parent
PROOF_MODULES = "theorem certificate branch lifting polynomials normal definedness obligation"
# `guesses` is not trusted: every point that it offers is checked.
EVALUATION_MODULES = sorted(
    {file.stem for file in Path(evaluation.__file__).parent.glob("[a-z]*.py")} - {"guesses"}
)
PARTS = {
    "proofs": [
        *(f"verify.kernel.{name}" for name in PROOF_MODULES.split()),
        "verify.witness.verdicts",
    ],
    "evaluation": [
        "verify.kernel.intervals",
        "verify.kernel.numbers",
        *(f"verify.witness.evaluation.{name}" for name in EVALUATION_MODULES),
    ],
    "algorithms": ["verify.kernel.algorithms", "verify.witness.steps", "verify.witness.unrolling"],
}
TESTS = {
    "algorithms": [
        HERE.parent / "kernel/test_meaning.py",
        HERE.parent / "witness/test_unrolling.py",
    ],
    "proofs": sorted(
        [
            *HERE.parent.glob("kernel/test_*.py"),
            *HERE.parent.glob("witness/test_*.py"),
            *HERE.glob("test_kernel_*.py"),
        ]
    ),
    "evaluation": [HERE.parent / "kernel", HERE.parent / "witness"],
}
# These start another process, which would not have the fault.
DESELECTED = "not optimised_python and not imports_nothing_untrusted"
# A mutant hangs if a test takes this much more processor time than it did with its lines traced.
PATIENCE_SECONDS = 5
# Loaded first, or whichever test happens to need one first would seem to hang.
SLOW_IMPORTS = ("mpmath", "sympy", "ot")
MEMORY_BYTES = 4 * 2**30


def forked(work):
    """What `work` returns in a copy of this process, or None if that dies."""
    ours, theirs = multiprocessing.Pipe()
    if (child := os.fork()) == 0:
        try:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
            theirs.send(work())
        finally:
            os._exit(0)
    theirs.close()
    try:
        return ours.recv()
    except EOFError:
        return None
    finally:
        os.waitpid(child, 0)


def forget_results():
    """What the intact kernel, or an earlier test, left on a term would hide a line or a fault."""
    for term in list(terms._interned.values()):
        term.memo.clear()


def passes(item):
    forget_results()
    return not any(report.failed for report in runtestprotocol(item, log=False))


class Campaign:
    def __init__(self, modules, mutants, harmless):
        self.files = {module.__file__: module.__name__ for module in modules}
        self.mutants, self.harmless = mutants, harmless
        self.fates, self.kills = Counter(), Counter()

    def pytest_runtestloop(self, session):
        self.items = session.items
        for name in SLOW_IMPORTS:
            import_module(name)
        # Explaining a failure takes longer than finding it.
        pytest.Function.repr_failure = lambda *_: "failed"
        self.seconds, self.reaching, failed = forked(self._trace)
        if failed or session.testsfailed:
            pytest.exit(f"the tests fail on the intact kernel: {failed}", returncode=2)
        self.functions = [f for f in gc.get_objects() if type(f) is FunctionType]
        self.functions = [f for f in self.functions if f.__code__.co_filename in self.files]
        gc.freeze()  # or each child would copy every page that the collector looks at
        for mutant in self.mutants:
            self.fates[fate := self._fate(mutant)] += 1
            if fate in ("survived", "hung"):
                print(f"{fate}, line {mutant.lines.start}: {mutant.name}", flush=True)
        return True

    def _trace(self):
        seconds, reaching, failed = [], defaultdict(set), []

        def on_line(frame, *_):
            reaching[self.files[frame.f_code.co_filename], frame.f_lineno].add(len(seconds))
            return on_line

        for item in self.items:
            start = process_time()
            sys.settrace(
                lambda frame, *_: on_line if frame.f_code.co_filename in self.files else None
            )
            failed += [] if passes(item) else [item.nodeid]
            seconds.append(process_time() - start)
        return seconds, reaching, failed

    def _fate(self, mutant):
        tests = set().union(*(self.reaching[mutant.module, line] for line in mutant.lines))
        tests = tests if mutant.in_function else range(len(self.items))
        order = sorted(tests, key=lambda n: self.seconds[n] / (1 + 5 * self.kills[n]))

        code = mutant.compiled()  # here, so that a fault of this harness never counts as a kill

        def killers():
            mutant.install(code, self.functions)
            for number in order:
                signal.setitimer(signal.ITIMER_PROF, self.seconds[number] + PATIENCE_SECONDS)
                if not passes(self.items[number]):
                    return [number]
            return []

        found = forked(killers)
        self.kills.update(found or ())
        if found == []:
            return "harmless" if mutant.name in self.harmless else "survived"
        return "killed" if found else "hung"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--sample", type=int, metavar="N", help="so many, chosen at random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", metavar="TEXT", help="those with this in their name")
    options = parser.parse_args()
    modules = [import_module(name) for name in PARTS[options.part]]
    mutants = [m for module in modules for m in mutants_of(module) if options.only in m.name]
    size = min(options.sample or len(mutants), len(mutants))
    chosen = sorted(Random(options.seed).sample(range(len(mutants)), size))
    listed = tomllib.loads((HERE / f"harmless_{options.part}.toml").read_text(encoding="utf-8"))
    harmless = {name for group in listed["harmless"] for name in group["mutants"]}
    campaign = Campaign(modules, [mutants[number] for number in chosen], harmless)
    quiet = [
        "-qq",
        "-s",
        "-p",
        "no:cacheprovider",
        "-p",
        "no:verify",
        "--disable-warnings",
        "-k",
        DESELECTED,
    ]
    if status := pytest.main([*quiet, *map(str, TESTS[options.part])], [campaign]):
        return status
    tally = campaign.fates
    counts = ", ".join(f"{tally[f]} {f}" for f in ("killed", "hung", "harmless", "survived"))
    print(f"{size} of {len(mutants)} mutants: {counts}")
    return int(tally["survived"] > 0)


if __name__ == "__main__":
    sys.exit(main())
