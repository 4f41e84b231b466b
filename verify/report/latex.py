"""`explain --latex`: an entry and its proof, for a document that loads amsmath and amssymb."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from verify.notation.latex import introduced
from verify.notation.typography import name_latex
from verify.outcomes import wording
from verify.outcomes.results import Check, Formula, Line, Outcome, Run, Statement
from verify.report.plain import assumed, beneath

# Brackets around more source than this get a fixed size, so that a line can break between them.
LONGEST_UNBROKEN = 100

_SPECIAL = {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    **{character: "\\" + character for character in "{}$&#%_"},
}
# pdfLaTeX reads no mathematics in Unicode.
_SYMBOLS = {
    "↦": r"\mapsto",
    "→": r"\to",
    "·": r"\cdot",
    "×": r"\times",
    "≈": r"\approx",
    "−": "-",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "∈": r"\in",
    "∞": r"\infty",
    "∇": r"\nabla",
    "‖": r"\|",
    "⟨": r"\langle",
    "⟩": r"\rangle",
    "√": r"\surd",
    "∑": r"\sum",
    "∫": r"\int",
    "±": r"\pm",
    "∘": r"\circ",
    "⊗": r"\otimes",
    "∂": r"\partial",
    "ℝ": r"\mathbb{R}",
    "∥": r"\parallel",
    "⊥": r"\perp",
    "⪰": r"\succeq",
    "ℓ": r"\ell",
    "′": "'",
    "″": "''",
}


def escaped(text: str) -> str:
    line = " ".join(wording.printable(text).split())
    return "".join(_SPECIAL.get(character) or _typeset(character) for character in line)


def _typeset(character: str) -> str:
    if character in _SYMBOLS:
        return f"${_SYMBOLS[character]}$"
    kind, plain = unicodedata.decomposition(character), unicodedata.normalize("NFKC", character)
    if kind.startswith(("<super>", "<sub>")):
        return rf"\text{'super' if 'super' in kind else 'sub'}script{{{escaped(plain)}}}"
    if greek := re.fullmatch(r"GREEK (\w+) LETTER (\w+)", unicodedata.name(character, "")):
        name = greek[2].replace("LAMDA", "LAMBDA")
        return f"${name_latex(name.lower() if greek[1] == 'SMALL' else name.title())}$"
    return character


def explanation(run: Run, id: str) -> str:
    outcome = run[id]
    blocks = list(_entry(run, outcome))
    for cited in beneath(run, outcome):
        blocks += [_heading(cited), *_check(run, cited.standing)]
    if titles := dict.fromkeys(run.facts[name] for name in assumed(outcome)):
        blocks.append(rf"\paragraph{{Taken without proof.}} {escaped('; '.join(titles))}.")
    return "\n\n".join(blocks)


def _heading(outcome: Outcome) -> str:
    title = escaped(f"{outcome.id}{outcome.title and ': '}{outcome.title}")
    return rf"\paragraph{{{title}}} ({wording.verdict(outcome)})"


def _entry(run: Run, outcome: Outcome) -> Iterator[str]:
    yield from (_heading(outcome), *_check(run, outcome.check))
    if outcome.erratum:
        yield rf"\emph{{Erratum.}} {escaped(outcome.erratum.explanation)} The repair:"
        yield from _check(run, outcome.erratum.repair)
    for need in outcome.added:
        yield rf"\emph{{Added hypothesis:}} {_math(need.hypothesis)}. {escaped(need.explanation)}"
        yield from _witness(need.without) if need.without else ()
    for part in outcome.unproved:
        yield rf"\emph{{Not proved:}} {_math(part.hypothesis)}. {escaped(part.explanation)}"
    yield from (rf"\textbf{{Fails:}} {escaped(reason)}" for reason in outcome.failures)


def _check(run: Run, check: Check) -> Iterator[str]:
    statement = check.statement
    yield _statement(statement) if statement.latex else _typed(statement.text)
    yield from _witness(check)
    if check.proof:
        yield _list([r"\item \emph{Proof.}", *(_line(run, line) for line in check.proof)], margin=0)


def _statement(statement: Statement) -> str:
    premises = statement.declarations, statement.definitions, statement.conditions
    rows = introduced([*premises, (statement.conclusion,)])
    items = [rf"\item[{word if len(rows) > 1 else ''}] {_math(formula)}" for word, formula in rows]
    return _list(items, margin=4)


def _witness(check: Check) -> Iterator[str]:
    if witness := check.witness:
        yield rf"\emph{{Witness.}} {', '.join(map(_typed, wording.values(witness)))}."
        if witness.broken:
            sides = " and ".join(map(_typed, witness.sides))
            ending = f": the two sides are {sides}." if sides else "."
            yield f"There {_math(witness.broken)} is false{ending}"


def _typed(text: str) -> str:
    return rf"\texttt{{{escaped(text)}}}"


def _line(run: Run, line: Line) -> str:
    parts = [escaped(line.words), _math(line.formula) if line.formula else ""]
    reasons = [escaped(line.reason)]
    for id, said, places in wording.uses(run, line):
        at = " and at ".join(", ".join(map(_math, values)) for values in places)
        stated = escaped(wording.cited_as(run, id)) + (f": {_math(said)}" if said else "")
        reasons.append(stated + (at and f", at {at}"))
    reason = "; ".join(filter(None, reasons))
    body = " ".join(filter(None, [*parts, reason and rf"\quad{{\small [{reason}]}}"]))
    return rf"\par{{\leftskip={line.depth + 2}em \hspace*{{-2em}}{body}\par}}"


def _list(rows: Iterable[str], *, margin: int) -> str:
    """Unlike a display, it breaks across lines and pages."""
    layout = rf"\leftmargin={margin}em \labelwidth={margin}em \itemsep=0pt \parsep=3pt"
    opening = rf"\begin{{list}}{{}}{{{layout}}}\raggedright \lineskip=3pt"
    return "\n".join([opening, *rows, r"\end{list}"])


def _math(formula: Formula) -> str:
    pieces = re.split(r"(\\(?:left|right)(?![a-zA-Z]))", formula.latex)
    opened = []
    for position, piece in enumerate(pieces):
        if piece == r"\left":
            opened.append(position)
        elif piece == r"\right":
            start = opened.pop()
            if sum(map(len, pieces[start:position])) > LONGEST_UNBROKEN:
                pieces[start], pieces[position] = r"\Bigl", r"\Bigr"
    return rf"$\displaystyle {''.join(pieces)}$"
