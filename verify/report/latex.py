"""`explain --latex`: an entry and its proof, for a document that loads amsmath and amssymb."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from verify.language.reader.characters import plain_name
from verify.notation.latex import introduced
from verify.notation.typography import name_latex
from verify.outcomes import wording
from verify.outcomes.results import Check, Formula, Instance, Line, Outcome, Run, Statement
from verify.report.outline import Part, assumed, beneath, evidence, parts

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
    "…": r"\dots",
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
    is_greek = re.fullmatch(r"GREEK \w+ LETTER \w+", unicodedata.name(character, ""))
    return f"${name_latex(plain_name(character))}$" if is_greek else character


def explanation(run: Run, id: str) -> str:
    outcome = run[id]
    blocks = list(_entry(run, outcome, parts(outcome)))
    for cited in beneath(run, outcome):
        check = cited.standing
        blocks += _entry(run, cited, [Part("statement", "", check), *evidence(check)])
    if titles := dict.fromkeys(run.facts[name] for name in assumed(outcome)):
        blocks.append(rf"\paragraph{{Taken without proof.}} {escaped('; '.join(titles))}.")
    return "\n\n".join(blocks)


def _entry(run: Run, outcome: Outcome, said: Iterable[Part]) -> Iterator[str]:
    """A document has no use for the parts that say how the check went."""
    heading, verdict = escaped(wording.heading(outcome)), escaped(wording.verdict(outcome))
    yield rf"\paragraph{{{heading}}} ({verdict})"
    for part in said:
        check, words = part.check, escaped(" ".join(part.words))
        match part.kind, part.instance:
            case "statement" | "repair", _:
                yield _statement(check.statement)
            case "erratum", _:
                yield rf"\emph{{Erratum.}} {words} The repair:"
            case "witness", Instance() as witness:
                yield from (*_instance(f"{part.heading}.", witness), *_breach(check, witness))
            case "tight" | "attained", Instance() as instance:
                yield from _instance(f"{part.heading}:", instance)
            case "proof", _ if part.role != "without":
                lines = (_line(run, line) for line in check.proof)
                yield _list([rf"\item \emph{{{part.heading}.}}", *lines], margin=0)
            case "need" | "unproved" | "found" | "missing", _:
                yield rf"\emph{{{part.heading}:}} {'. '.join([*map(_math, part.formulas), words])}"
            case "failure", _:
                yield rf"\textbf{{{part.heading}:}} {words}"


def _statement(statement: Statement) -> str:
    if not statement.latex:
        return _typed(statement.text)
    premises = statement.declarations, statement.definitions, statement.conditions
    rows = introduced([*premises, (statement.conclusion,)])
    items = [rf"\item[{word if len(rows) > 1 else ''}] {_math(formula)}" for word, formula in rows]
    return _list(items, margin=4)


def _instance(heading: str, instance: Instance) -> Iterator[str]:
    yield rf"\emph{{{heading}}} {', '.join(map(_typed, wording.values(instance)))}."
    if instance.run:
        names, *steps = instance.run
        cells = (zip(names, step, strict=True) for step in steps)
        rows = (
            ", ".join(_typed(f"{name} = {cell}") for name, cell in row if cell) for row in cells
        )
        yield _list((rf"\item {row}" for row in rows), margin=2)


def _breach(check: Check, witness: Instance) -> Iterator[str]:
    if witness.broken and check.verdict == "undefined":
        yield f"To be defined it needs {_math(witness.broken)}."
    elif witness.broken:
        sides = " and ".join(map(_typed, witness.sides))
        ending = f": the two sides are {sides}." if sides else "."
        yield f"There {_math(witness.broken)} is false{ending}"


def _typed(text: str) -> str:
    return rf"\texttt{{{escaped(text)}}}"


def _line(run: Run, line: Line) -> str:
    said = [escaped(line.words), _math(line.formula) if line.formula else ""]
    reasons = [escaped(line.reason), *wording.citations(run, line, escaped, _math)]
    reason = "; ".join(filter(None, reasons))
    body = " ".join(filter(None, [*said, reason and rf"\quad{{\small [{reason}]}}"]))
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
