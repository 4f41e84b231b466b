"""The gallery beside PEPit's own examples: the values, and the time that each takes to find them.

`gallery.py` prints a row for each example. `gallery.py pepit` is PEPit's side alone, as JSON.
"""

import inspect
import json
import sys
import tomllib
from importlib import import_module
from pathlib import Path
from statistics import median
from time import perf_counter

HERE = Path(__file__).resolve().parent
FOLDER = HERE.parents[1] / "docs" / "examples" / "gallery"
EXAMPLES = tomllib.loads((HERE / "gallery.toml").read_text(encoding="utf-8"))
# A value of ours may lie 10⁻⁶ above the best, and the solver's is not exact either.
TOLERANCE = 2e-6
SECONDS = 60


def agree(ours, theirs):
    return ours is not None and abs(ours - theirs) <= TOLERANCE * max(1, abs(theirs))


def value_of(entry):
    """The number in the hole of a JSON entry, if the claim is proved with it."""
    from verify.kernel.numbers import enclose
    from verify.language.reader import parse_claims
    from verify.witness.evaluation import Evaluator, Witness

    if not (entry["passed"] and entry["verdict"] == "proved"):
        return None
    # The value may use the names that its context gives.
    texts = (file.read_text(encoding="utf-8") for file in FOLDER.glob("*.claims"))
    heading = f"claim {entry['id']}:"
    (lines,) = (text[: text.index(heading)] for text in texts if heading in text)
    lines = lines[lines.rindex("\ncontext") :]
    *_, stated = parse_claims(f"{lines}claim value: 0 <= {entry['holes']['c']['value']}")
    value = Evaluator(Witness({})).value(stated.claim.conclusion.args[1])
    return float(enclose(value).ends()[0])


def pepit(example):
    module = import_module(f"PEPit.examples.{example['example']}")
    (worst_case,) = (member for name, member in vars(module).items() if name.startswith("wc_"))
    taken = inspect.signature(worst_case).parameters
    # TOML has no None, and one example has no choice of solver.
    settings = {"center": None, "solver": "CLARABEL", "verbose": -1}
    settings = {name: setting for name, setting in settings.items() if name in taken}
    start = perf_counter()
    value, _ = worst_case(**example["arguments"], **settings)
    return {"value": value, "seconds": perf_counter() - start}


def compared():
    """Both sides as one process each, and for each example our entry and PEPit's result."""
    from processes import measure

    theirs = measure(sys.executable, __file__, "pepit")
    words = ("check", FOLDER, "--json", "--fresh", "--jobs", 1, "--timeout", SECONDS)
    ours = measure(sys.executable, "-m", "verify", *words, limit=SECONDS * len(EXAMPLES))
    entries = {entry["id"]: entry for entry in json.loads(ours.output)["entries"]}
    results = json.loads(theirs.output.splitlines()[-1])
    if moved := [id for id in EXAMPLES if not agree(results[id]["value"], EXAMPLES[id]["value"])]:
        raise SystemExit(f"PEPit's values are not as recorded: {', '.join(moved)}")
    return ours, theirs, {id: (entries[id], results[id]) for id in EXAMPLES}


def summary(pairs):
    agreeing = [e for e, result in pairs.values() if agree(value_of(e), result["value"])]
    tight = sum(entry["holes"]["c"]["tight"] for entry in agreeing)
    ratio = median(entry["seconds"] / result["seconds"] for entry, result in pairs.values())
    counts = f"{len(agreeing)} of {len(pairs)} agree, {tight} of them `tight`"
    return f"{counts}; the median example takes {ratio:.0f}× the time"


def main():
    ours, theirs, pairs = compared()
    print("| Example | verify | PEPit | Agree | verify, s | PEPit, s |\n|---|---|---|---|---|---|")
    for id, (entry, result) in pairs.items():
        value = value_of(entry)
        cells = (
            id,
            entry["verdict"] if value is None else f"{value:.8f}",
            f"{result['value']:.8f}",
            "yes" if agree(value, result["value"]) else "**no**",
            f"{entry['seconds']:.2f}",
            f"{result['seconds']:.2f}",
        )
        print(f"| {' | '.join(cells)} |")
    print(f"\n{summary(pairs)}.\nverify: {ours}. PEPit: {theirs}.")


if __name__ == "__main__":
    if sys.argv[1:] == ["pepit"]:
        print(json.dumps({id: pepit(example) for id, example in EXAMPLES.items()}))
    else:
        main()
