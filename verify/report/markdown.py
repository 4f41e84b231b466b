"""report.md: the table and the errata, fit to paste into a message."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from verify.logic.claims import Display
from verify.outcomes import wording
from verify.outcomes.legend import as_written, in_symbols, listed
from verify.outcomes.results import Check, Formula, Outcome, Run
from verify.report import measurements
from verify.report.errata import HEADINGS, PASS_THROUGH, USE_CORRECTED, Finding, errata
from verify.report.opening import answers, changed_conclusions
from verify.report.outline import parts

_MARKUP = re.compile(r"[\\`*\[\]<>|~$&#@]|(?<!\w)_|_(?!\w)|^[-+=]|(?<=\w):(?=//)|(?<=www)\.")
_LEGEND = (
    "`proved` holds for all values and dimensions, by an exact proof that a small kernel checked. "
    "`tested` held on at least 100 instances, or on all there are, and has no proof. "
    "`cited` is a textbook theorem that the kernel takes as a fact. "
    "An erratum passes when its printed form fails as recorded and its repair passes: "
    "**it is not true as printed**."
)
_FOR_COQ = "`verify export` writes the proofs of these for Coq, with the facts that they cite:"


def escaped(text: str) -> str:
    """Text that no renderer takes for markup, on one line."""
    return _MARKUP.sub(lambda match: "\\" + match[0], " ".join(wording.printable(text).split()))


def code(text: str) -> str:
    text = " ".join(wording.printable(text).split())
    fence, padding = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{padding}{text}{padding}{fence}"


def report(run: Run) -> str:
    title = ". ".join(filter(None, ["Verification report", escaped(run.title)]))
    blocks = [f"# {title}"]
    blocks += [f"**{escaped(a.holds)}** {escaped(a.danger)}".strip() for a in answers(run)]
    blocks += filter(None, [escaped(changed_conclusions(run))])
    blocks += [_bullets(map(escaped, wording.totals(run))), _LEGEND]
    blocks += [*map(escaped, run.notes), "## Results", table(run)]
    blocks += map(escaped, wording.long_fillings(run))
    failed = [outcome for outcome in run.outcomes if not outcome.passed]
    blocks += _section("Failures", [block for outcome in failed for block in _failure(outcome)])
    blocks += _section("The displays", [b for d in run.displays for b in _display(run, d)])
    blocks += _section("Errata", list(_errata(run)))
    blocks += _section("The bounds, measured", list(_figures(run)))
    tested = [o for o in run.outcomes if o.standing.verdict == "tested" and not o.same_as]
    tested.sort(key=lambda outcome: outcome.kind != "result")
    gaps = [f"{code(o.id)}: {escaped(wording.missing(o))}" for o in tested]
    blocks += _section("Tested, but not proved", [_bullets(gaps)])
    partly = [
        f"{code(outcome.id)} assumes {code(part.hypothesis.text)}. {escaped(part.explanation)}"
        for outcome in run.outcomes
        for part in outcome.unproved
        if not outcome.same_as
    ]
    blocks += _section("Proved only in part", [_bullets(partly)])
    routes = [
        f"{code(outcome.id)} {escaped(wording.departure(outcome))}."
        for outcome in run.outcomes
        if wording.departure(outcome)
    ]
    blocks += _section("Where the checked proof is not the printed one", [_bullets(routes)])
    exported = ", ".join(map(code, run.for_coq))
    blocks += _section("For Coq to check", [exported and f"{_FOR_COQ} {exported}."])
    blocks += _section("Taken without proof", [_bullets(_fact(run, name) for name in run.facts)])
    return "\n\n".join(blocks) + "\n"


def table(run: Run) -> str:
    rows = []
    for outcome in wording.headline(run):
        cells = [outcome.id, outcome.title, wording.status(outcome), wording.verdict(outcome)]
        cells += [wording.evidence(outcome.standing), wording.PRINTED_PROOF[outcome.printed_proof]]
        rows.append(cells)
    return _table(["Entry", "Title", "Check", "Verdict", "Evidence", "Printed proof"], rows)


def notebook(outcome: Outcome) -> str:
    """One outcome, with its statement as mathematics."""
    blocks = [f"**{escaped(outcome.id)}**: {escaped(wording.verdict(outcome))}"]
    for part in parts(outcome, "statement", "repair", "witness", "failure"):
        statement = part.check.statement
        if part.kind == "failure":
            blocks += map(escaped, part.words)
        elif part.kind == "witness":
            blocks += _witness(part.check) if part.role != "without" else []
        else:
            blocks += ["Repair:"] if part.kind == "repair" else []
            blocks += [f"$${statement.latex}$$" if statement.latex else code(statement.text)]
    return "\n\n".join(blocks)


def _section(title: str, blocks: Sequence[str]) -> list[str]:
    return [f"## {title}", *blocks] if any(blocks) else []


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *(list(map(escaped, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _fact(run: Run, name: str) -> str:
    heading = f"{escaped(run.facts[name])} ({code(name)})"
    if (statement := run.statements.get(name)) is None:
        return heading
    given = ", ".join(code(in_symbols(hypothesis.text)) for hypothesis in statement.hypotheses)
    return (
        f"{heading}: {given and f'if {given}, then '}{code(in_symbols(statement.conclusion.text))}"
    )


def _figures(run: Run) -> Iterator[str]:
    if run.figures:
        yield f"{measurements.LEGEND} report.html has the plots."
    for figure in run.figures:
        yield f"### {escaped(figure.title)}"
        yield _table(measurements.COLUMNS, map(measurements.cells, figure.comparisons))
        yield escaped(f"{figure.caption} {figure.credit}")


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _block(text: str) -> str:
    return f"{_fence(text, 3)}text\n{wording.printable(text)}\n{_fence(text, 3)}"


def _title(outcome: Outcome) -> str:
    return escaped(wording.heading(outcome, placed=True))


def _failure(outcome: Outcome) -> Iterator[str]:
    yield from (f"### {_title(outcome)}", _block("\n".join(outcome.failures)))
    yield _block(outcome.standing.statement.text)
    yield from _witness(outcome.standing)


def _display(run: Run, display: Display) -> Iterator[str]:
    heading = f"{display.location.file}:{display.location.line}, {display.treatment}"
    yield from (escaped(f"{heading}{display.why and ': '}{display.why}"), _block(display.typed))
    links = [run[id] for id in display.links if run.get(id)]
    marked = (
        f"Line {link.location.line}, **{wording.verdict(link)}**: "
        + code(link.check.statement.conclusion.text)
        for link in links
    )
    yield from filter(None, [_bullets(marked)])


def _errata(run: Run) -> Iterator[str]:
    for effect, findings in errata(run).items():
        folded = effect == "misprints"
        yield f"### {HEADINGS[effect]}"
        if folded:
            yield f"<details><summary>{wording.counted(len(findings), 'misprint')}</summary>"
        for finding in findings:
            yield f"#### {_title(finding.outcome)} ({finding.severity})"
            yield from map(as_written(finding.outcome), _finding(run, finding))
        if folded:
            yield "</details>"


def _finding(run: Run, finding: Finding) -> Iterator[str]:
    outcome, facts = finding.outcome, list[str]()
    printed = outcome.check.statement
    for part in parts(outcome):
        check, formulas = part.check, _codes(part.formulas)
        conclusion = code(check.statement.conclusion.text)
        match part.kind:
            case "statement" if outcome.erratum:
                facts.append(f"Printed ({check.verdict}): {conclusion}")
                facts += [f"Where: {_codes(printed.definitions)}"] if printed.definitions else []
            case "statement":
                facts.append(f"{wording.origin(outcome)}: {conclusion}")
            case "witness" if part.role == "without":
                facts += _witness(check, "Witness without it")
            case "witness":
                facts += _witness(check)
            case "erratum":
                yield escaped(part.words[0])
            case "repair":
                facts.append(f"Repair ({check.verdict}): {conclusion}")
            case "assuming" | "where":
                facts[-1] += f", {part.kind} {formulas}"
            case "changed":
                facts.append(f"Changed: {listed(part.changes, code)}")
            case "need":
                facts.append(f"Needs {formulas}. {escaped(part.words[0])}")
    if outcome.added and not outcome.erratum:
        facts.append(f"With what it needs, it is {outcome.check.verdict}.")
    for words, ids in ((PASS_THROUGH, finding.printed), (USE_CORRECTED, finding.checked)):
        names = ", ".join(wording.name(run[id]) for id in ids)
        facts.append(f"{words}: {escaped(names) or 'none'}")
    yield _bullets(facts)


def _codes(formulas: Iterable[Formula]) -> str:
    return ", ".join(code(formula.text) for formula in formulas)


def _witness(check: Check, heading: str = "Witness") -> list[str]:
    if check.witness is None:
        return []
    line = f"{heading}: {', '.join(map(code, wording.values(check.witness))) or 'no variables'}"
    if check.witness.broken is None:
        return [line]
    broken = code(check.witness.broken.text)
    if check.verdict == "undefined":
        return [f"{line}. To be defined it needs {broken}."]
    whole = check.witness.broken == check.statement.conclusion
    sides = " and ".join(map(code, check.witness.sides))
    if not sides:
        return [line if whole else f"{line}. There {broken} is false."]
    return [f"{line}. The two sides{'' if whole else f' of {broken}'} are {sides}."]
