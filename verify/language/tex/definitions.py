"""A link that defines a new name, by := or after where."""

from __future__ import annotations

from dataclasses import replace

from verify.language.reader.syntax import Node
from verify.language.tex.chains import Link
from verify.language.tex.clauses import Clause
from verify.language.tex.conditions import COUNTERS, KINDS, under_conditions
from verify.language.tex.names import Letter, Meaning, Names, letter_of, new_name
from verify.language.tex.operators import Notation
from verify.language.tex.pieces import Unreadable, Value, plain, token, tree
from verify.language.tex.runs import Symbols, letters_of
from verify.language.tex.symbols import Symbol
from verify.logic.programs import stem
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.terms import Var


def definition(formula: Clause, link: Link, names: Names) -> Node | Meaning | None:
    """A `let`; or, for a sequence with no range, the formula that its elements stand for."""
    letter, parameters, side = _parts(link)
    if letter is None or not defines(formula, link, names):
        return None
    try:
        return _definition(formula, link, names, letter, parameters, side, VEC)
    except Unreadable:
        if len(parameters) != 1:
            raise
        return _definition(formula, link, names, letter, parameters, side, REAL)


def defines(formula: Clause, link: Link, names: Names) -> bool:
    if not (link.sign.is_(":=", "=:") or (link.sign.is_("=") and formula.lead == "where")):
        return False
    letter = _parts(link)[0]
    try:
        return letter is not None and not names.find(letter, is_operand_next=False)
    except Unreadable:  # as the link itself will be
        return False


def require_a_claim(formula: Clause, link: Link, names: Names) -> None:
    """What gives a value to a declared variable would be refuted, though it claims nothing."""
    letter, parameters, _ = _parts(link)
    found = letter and names.find(letter, is_operand_next=False)
    term = found.meaning.term if found else None
    is_named = found and not (
        found.powers or found.indices or term is None or isinstance(term, Var)
    )
    is_restated = is_named and link.sign.is_("=", ":=")
    if formula.lead == "where" and not is_restated:
        cause = r"this may be a condition or a claim; start it with \text{if} or \text{hence}"
        raise Unreadable(cause, link.sign)
    is_alone = len(link.left) + len(link.right) + 1 == len(formula.symbols)
    if not (link.sign.is_(":=", "=:") and is_alone and isinstance(term, Var)):
        return
    if (parameters and found and not found.indices) or names.is_free(term):
        cause = f"{stem(term)} is declared, so this may define it or be a claim"
        raise Unreadable(f"{cause}; remove its declaration, or assume the display", link.sign)


def _parts(link: Link) -> tuple[Letter | None, Symbols, Symbols]:
    """The name that the link would define, its parameters, and its value."""
    head, side = (link.right, link.left) if link.sign.is_("=:") else (link.left, link.right)
    opening = next((k for k, symbol in enumerate(head) if symbol.is_("(")), len(head))
    parameters = letters_of(head[opening + 1 : -1]) if head and head[-1].is_(")") else ()
    return letter_of(head[:opening] if parameters else head), parameters, side


def _definition(
    formula: Clause,
    link: Link,
    names: Names,
    letter: Letter,
    parameters: Symbols,
    side: Symbols,
    usual: Sort,
) -> Node | Meaning:
    at, indices = letter.at, [index for s in letter.scripts for index in _indices(s, names)]
    name = new_name(
        replace(letter, scripts=(*(s for s in letter.scripts if not _indices(s, names)),))
    )

    def value() -> tuple[Value, list[Meaning], list[Node]]:
        unranged = [index for index in indices if index.text not in names.bound]
        if unranged and (parameters or len(unranged) < len(indices)):
            raise Unreadable(f"give the range of {unranged[0].text} after the formula", at)
        sorts = {s.text: _sort(s, names, usual) for s in parameters} | {
            s.text: REAL for s in unranged
        }
        with names.binding(sorts) as bound:
            found = plain((notation := Notation(side, link.sign, names)).whole())
            return found, bound, [notation.number([index], at) for index in indices]

    (found, bound, elements), over = under_conditions(formula, link, names, value, is_assumed=True)
    if over.premises or over.assumed or (over.ranges and not (indices or parameters)):
        raise Unreadable("a definition takes only the ranges of its indices", at)
    if bound and not parameters:
        own = tuple(meaning.name for meaning in bound)
        terms = (meaning.term.free for meaning in names.used if meaning.term is not None)
        free = frozenset[Var]().union(*terms, *(meaning.rests_on for meaning in names.used))
        return Meaning(name, found.sort, len(own), formula=found, parameters=own, rests_on=free)
    marked = (tree("parameter", token(KINDS[m.sort], at), token(m.name, at)) for m in bound)
    target = tree("target", token(name, at), tree("indices", *elements) if elements else None)
    binding = tree("binding", target, tree("parameters", *marked) if bound else None, found.node)
    ranges = (node for node in over.ranges if node.data == "range")
    return tree("let", tree("bindings", binding), tree("ranges", *ranges))


def _indices(script: Symbol, names: Names) -> Symbols:
    """The letters of a new name's script, if they count."""

    def counts(letter: Symbol) -> bool:
        if names.terms([letter.text]):
            return names.is_integer(letter.text)
        return letter.text in COUNTERS or letter.text in names.bound

    letters = letters_of([symbol for symbol in script.parts[0] if not symbol.is_("(", ")")])
    return letters if all(map(counts, letters)) else ()


def _sort(parameter: Symbol, names: Names, usual: Sort) -> Sort:
    meaning = names.single(parameter.text)
    return meaning.sort if meaning and meaning.sort in KINDS else usual
