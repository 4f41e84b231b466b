"""The `verify` command. Exit 0: all pass. 1: something fails. 2: bad input or usage."""

from __future__ import annotations

import argparse
import io
import math
import os
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import TextIO

from verify.logic.errors import InputError, Location
from verify.outcomes.results import Run
from verify.outcomes.wording import printable
from verify.report import plain, terminal
from verify.runner.checking import check_paper, check_with_citations
from verify.runner.loading import Paper, default_source, load
from verify.runner.memory import Memory
from verify.runner.tasks import Settings

PASSED, FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "check")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _parse(words)
        status: int = options.command(options)
        sys.stdout.flush()
    except InputError as error:
        _complain(error)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("verify: interrupted; nothing is reported", file=sys.stderr)
        return INTERRUPTED
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python fails to flush it again at exit
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        print(f"verify: {error}", file=sys.stderr)
        return BAD_INPUT
    return status


def _complain(error: InputError) -> None:
    print(printable(f"{error}" if error.location else f"verify: {error}"), file=sys.stderr)
    for each in (error, *error.others) if _is_on_github() else ():
        if each.location:
            print(plain.annotation(each.location, "bad input", each.cause), file=sys.stderr)


def _is_on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def _check(options: argparse.Namespace) -> int:
    if not options.watch:
        return _check_once(options)
    from verify.runner.watching import saves

    memory, paths = Memory(), options.paths or [default_source()]
    if not all(path.exists() for path in paths):
        return _check_once(options)
    for _ in saves(paths):
        try:
            _check_once(options, memory)
        except InputError as error:
            _complain(error)
        sys.stdout.flush()
        print("\nWaiting for a save. Ctrl-C stops.\n", file=sys.stderr, flush=True)
    return INTERRUPTED


def _check_once(options: argparse.Namespace, memory: Memory | None = None) -> int:
    run = _run(_paper(options), _settings(options), options.only, memory)
    if options.json:
        from verify.report.data import as_json

        sys.stdout.write(as_json(run, timed=True))
    else:
        terminal.show(run, every_entry=options.all or bool(options.only))
    _annotate(run, sys.stderr if options.json else sys.stdout)
    return _status(run)


def _report(options: argparse.Namespace) -> int:
    from verify.export.coverage import covered
    from verify.report.files import write_report
    from verify.runner.figures import illustrated

    if options.out.exists() and not options.out.is_dir():
        raise InputError("this is no folder", Location(str(options.out)))
    paper = _paper(options)
    run = illustrated(paper, _run(paper, replace(_settings(options), explain=True)))
    run = replace(run, for_coq=covered(paper, run, options.timeout))
    written = write_report(run, options.out)
    terminal.show(run)
    _annotate(run, sys.stdout)
    print(f"Wrote {', '.join(map(str, written))}", file=sys.stderr)
    return _status(run)


def _explain(options: argparse.Namespace) -> int:
    from verify.report import latex

    paper = _paper(options)
    id = paper.find(options.id).id
    run = check_with_citations(paper, replace(_settings(options), explain=True), id)
    print((latex if options.latex else plain).explanation(run, id))
    steps = [run[step] for step in paper.select([id]) if step != id and not run[step].same_as]
    for step in (step for step in steps if not step.passed):
        print(f"\n{plain.failure(step)}", file=sys.stderr if options.latex else sys.stdout)
    return PASSED if all(outcome.passed for outcome in (run[id], *steps)) else FAILED


def _sharpen(options: argparse.Namespace) -> int:
    from verify.report import sharpened
    from verify.runner.sharpening import sharpen_entry

    paper = _paper(options)
    id = paper.find(options.id).id
    found = sharpen_entry(paper, id, options.timeout)
    print((sharpened.as_json if options.json else sharpened.as_text)(id, found))
    return PASSED if found.holds else FAILED


def _export(options: argparse.Namespace) -> int:
    from verify.export import folder, layout
    from verify.export.project import is_random, project

    folder.require_room(options.coq)
    paper = _paper(options)
    ids = paper.select(options.only)
    hopeful = [id for id in ids if not is_random(paper.stating(id))]
    run = _run(paper, _settings(options), hopeful) if hopeful else Run(())
    made = project(paper, ids, run, options.timeout)
    folder.write(options.coq, layout.files(made))
    print(printable(made.summary(options.coq)))
    return FAILED if made.uncovered else PASSED


def _diff(options: argparse.Namespace) -> int:
    from verify.report import diff
    from verify.report.reading import read

    changes = diff.changes(read(options.old), read(options.new), options.accept, options.timeout)
    print(diff.as_text(changes))
    return FAILED if any(change.weaker for change in changes) else PASSED


def _lemmas(options: argparse.Namespace) -> int:
    from verify.report.library import matching

    blocks = matching(options.words)
    nothing = f"No fact or general lemma matches {' '.join(options.words)}."
    print(printable("\n\n".join(blocks) or nothing))
    return PASSED if blocks else FAILED


def _init(options: argparse.Namespace) -> int:
    from verify.starter import source, write_project

    written = ", ".join(map(str, write_project(options.folder)))
    print(printable(f"Wrote {written}"))
    if not source():
        print("For the workflow, set the repository variable VERIFY_SOURCE; see README.md.")
    print(printable(f"Next: verify check {shlex.quote(str(options.folder))}"))
    return PASSED


def _paper(options: argparse.Namespace) -> Paper:
    """Without a path, say what is checked. That goes apart from output that is data."""
    if options.paths:
        return load(options.paths)
    paper = load([source := default_source()])
    is_data = vars(options).get("json") or vars(options).get("latex")
    which = "the claims in this folder" if source == Path() else f"the bundled paper, {paper.title}"
    print(printable(f"Checking {which}."), file=sys.stderr if is_data else sys.stdout, flush=True)
    return paper


def _run(
    paper: Paper, settings: Settings, only: Iterable[str] = (), memory: Memory | None = None
) -> Run:
    ids = paper.select(only)
    with terminal.ProgressLine(len(ids)) as progress:
        run = check_paper(paper, settings, ids, progress.advance, memory)
    passed = [outcome for outcome in run.outcomes if outcome.passed]  # a failure shows its own
    faults = {fault: outcome.id for outcome in passed for fault in outcome.standing.faults}
    for fault, id in faults.items():
        print(printable(f"warning: {id}: fault in {fault}"), file=sys.stderr)
    return run


def _annotate(run: Run, file: TextIO) -> None:
    for outcome in run.outcomes if _is_on_github() else ():
        if not outcome.passed:
            said = plain.failure(outcome).removeprefix(f"{outcome.location}: ")
            print(plain.annotation(outcome.location, outcome.id, said), file=file)


def _status(run: Run) -> int:
    for complaint in run.unstored:
        print(printable(complaint), file=sys.stderr)
    return BAD_INPUT if run.unstored else PASSED if run.passed else FAILED


def _settings(options: argparse.Namespace) -> Settings:
    given = vars(options)
    return Settings(**{f.name: given[f.name] for f in fields(Settings) if f.name in given})


def _seconds(word: str) -> float:
    with suppress(ValueError):
        if 0 < float(word) < math.inf:
            return float(word)
    raise argparse.ArgumentTypeError(f"expected a positive number of seconds, not {word!r}")


def _count(word: str) -> int:
    if not word.isdecimal() or int(word) == 0:
        raise argparse.ArgumentTypeError(f"expected a positive whole number, not {word!r}")
    return int(word)


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="verify",
        description="Check lemmas by exact proof, exact counterexample or property test. "
        "Without a path, check the claims in this folder, or else the bundled paper.",
        epilog="Exit status: 0 if all pass, 1 if something fails, 2 for bad input.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(run: Callable[[argparse.Namespace], int], purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(run.__name__.lstrip("_"), help=purpose, description=purpose)
        added.set_defaults(command=run)
        return added

    only = "just this entry and its steps"
    check = command(_check, "decide every claim and print the table")
    _add_paths(check)
    check.add_argument("--json", action="store_true", help="print JSON and nothing else")
    check.add_argument("--only", action="append", default=[], metavar="ID", help=only)
    check.add_argument("--all", action="store_true", help="every step, claim and erratum too")
    check.add_argument("--watch", action="store_true", help="check again after each save")
    _add_run_options(check)

    report = command(_report, "write report.md, report.json and report.html")
    _add_paths(report)
    report.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    _add_run_options(report)

    explain = command(_explain, "show a statement, its proof or witness, and what it relies on")
    explain.add_argument("id", metavar="ID")
    _add_paths(explain)
    explain.add_argument("--latex", action="store_true", help="write LaTeX")
    _add_run_options(explain)

    sharpen = command(_sharpen, "find the best constant, and the assumptions that are not needed")
    sharpen.add_argument("id", metavar="ID")
    _add_paths(sharpen, seconds=2 * Settings.timeout)
    sharpen.add_argument("--json", action="store_true", help="print JSON and nothing else")

    export = command(_export, "write the proofs for Coq to check; fail if one is not covered")
    _add_paths(export)
    export.add_argument("--coq", type=Path, required=True, metavar="DIR", help="where to write")
    export.add_argument("--only", action="append", default=[], metavar="ID", help=only)
    export.add_argument("--jobs", type=_count, metavar="N", help="worker processes")

    diff = command(_diff, "list what changed between two reports; fail if anything got weaker")
    diff.add_argument("old", type=Path, metavar="OLD.json")
    diff.add_argument("new", type=Path, metavar="NEW.json")
    purpose = "this entry is meant to vanish or to say something else (repeatable)"
    diff.add_argument("--accept", action="append", default=[], metavar="ID", help=purpose)
    _add_timeout(diff, Settings.timeout / 2)

    library = command(_lemmas, "state the cited facts and general lemmas that match, with names")
    library.add_argument("words", nargs="*", metavar="WORD", help="of a name, title or statement")

    init = command(_init, "write a small working project, with a CI workflow")
    init.add_argument("folder", type=Path, metavar="DIR")

    if words[0] in commands.choices:  # so that paths may come after options
        return commands.choices[words[0]].parse_intermixed_args(words[1:])
    if Path(words[0]).exists():
        raise InputError(f"expected a command; to check it, write: verify check {words[0]}")
    parser.set_defaults(command=_version)
    return parser.parse_args(words)


def _version(_: argparse.Namespace) -> int:
    from importlib.metadata import version

    print(f"verify {version('verify-lemmas')}")
    return PASSED


def _add_paths(parser: argparse.ArgumentParser, seconds: float = Settings.timeout) -> None:
    purpose = "a .claims or .tex file, a Python module or a folder (default: this one)"
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help=purpose)
    _add_timeout(parser, seconds)


def _add_timeout(parser: argparse.ArgumentParser, seconds: float) -> None:
    purpose = "the limit for each claim (default: %(default)g)"
    parser.add_argument(
        "--timeout", type=_seconds, default=seconds, metavar="SECONDS", help=purpose
    )


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--fresh", action="store_true", help="ignore stored certificates")
    add(
        "--store",
        action="store_true",
        help="write what is found to certificates/ beside the claims",
    )
    add("--require", choices=["proved", "tested"], help="fail, or pass, all that is only tested")
    add("--as-printed", action="store_true", help="also fail errata and added hypotheses")
    add("--seed", type=int, default=Settings.seed, help="of the property tests (default: 0)")
    add("--examples", type=_count, metavar="N", help="more instances for each property test")
    add("--jobs", type=_count, metavar="N", help="worker processes (default: one for each core)")
