"""What an expectation holds fixed, from its subscript or from what follows its bar."""

from __future__ import annotations

from dataclasses import dataclass

from verify.language.reader.context import Context
from verify.language.reader.syntax import Node
from verify.language.tex.formulas import Formula
from verify.language.tex.holding import beyond_the_state, later_than
from verify.language.tex.names import Names, Reference, letter_of
from verify.language.tex.pieces import Unreadable, call, token, tree
from verify.language.tex.runs import Symbols, split
from verify.language.tex.symbols import Symbol, within, written
from verify.logic.affine import constant
from verify.logic.errors import InputError
from verify.logic.programs import Program, program_of, spine, stem
from verify.logic.terms import Term
from verify.logic.vocabulary.logic import TRUE

_ADVICE = r"write \mathbb{E}_k or \mathcal{F}_k for all that is drawn before step k"


@dataclass(frozen=True)
class Held:
    """All that is drawn before a step. What names only a part of that is the same within limits."""

    step: Node | None
    state: Term | None = None  # so nothing else of the past may matter
    is_one_draw: bool = False  # so nothing later may

    def around(self, averaged: Node, at: Symbol, names: Names) -> Node:
        if self.step is None:
            return call("E", at, averaged)
        if self.state is not None and names.is_assumed:
            cause = f"to assume this given all the past is to assume more; {_ADVICE}"
            raise Unreadable(f"{cause}, or state it in the draw's declaration", at)
        names.held.add(self.state)
        if len(names.held) > 1:
            raise Unreadable(f"these expectations hold different things fixed; {_ADVICE}", at)
        return tree("conditional", token("E", at), averaged, self.step, self._require_within)

    def _require_within(self, context: Context, term: Term, step: Term) -> None:
        if (self.state is None and not self.is_one_draw) or not (program := _program(context)):
            return
        if self.state is None:
            lines = later_than(program, term, step)
        else:
            lines = beyond_the_state(program, self.state, term, step)
        for line in lines:
            cause = f"this rests on an element of {stem(spine(line.target)[0])}"
            raise InputError(f"{cause}, for which it matters what else is held fixed; {_ADVICE}")


def at_the_bar(symbols: Symbols) -> tuple[Symbols, Symbols | None]:
    """What is averaged, and what it is conditioned on. Bars that pair up are absolute values."""
    _, bars = split(symbols, "given", "|", "|(", "|)")
    marked = [bar for bar in bars if bar.is_("given")]
    if not marked and len(bars) % 2 == 0:
        return symbols, None
    place = symbols.index((marked or bars)[-1])
    return symbols[:place], symbols[place + 1 :]


def is_random(symbols: Symbols, names: Names) -> bool:
    """Whether their first term names something random before any expectation."""
    term, program = split(symbols, "+", "-", "𝔼")[0][0], _program(names.context)
    letters = filter(None, (letter_of([symbol]) for symbol in within(term)))
    meanings = (m for s in letters for m in (names.sequence(s), names.single(s.base + s.suffix)))
    terms = (meaning.term for meaning in meanings if meaning and meaning.term is not None)
    return any(names.context.draws(t) or (program and program.sources(t)) for t in terms)


def held_below(script: Symbol, formula: Formula) -> Held:
    """The k of E_k. A subscript may also name what is drawn, if nothing else is."""
    symbols = split(script.parts[0], "\\sim")[0][0]
    found, program = _reference(symbols, formula), _program(formula.names.context)
    drawn = [stem(spine(line.target)[0]) for line in program.draws] if program else []
    drawn += [stem(draw) for draw in formula.names.context.laws]
    if symbols and symbols[0].is_("["):
        raise Unreadable(f"this may average over these steps or hold them fixed; {_ADVICE}", script)
    if found is None or found.meaning.name not in drawn:
        return Held(formula.number(script.parts[0], script))
    if len(drawn) > 1 or len(found.indices) > 1 or found.powers:
        raise Unreadable(f"this averages over only a part of what is drawn; {_ADVICE}", script)
    is_indexed = found.indices or (program and any(line.loops for line in program.draws))
    if is_indexed and not (program and found.indices and _offset(program, found) == {0}):
        raise Unreadable(f"the step of this draw is not its index; {_ADVICE}", script)
    step = formula.number(found.indices[0], script) if found.indices else None
    return Held(step, is_one_draw=True)


def held_given(symbols: Symbols, at: Symbol, formula: Formula) -> Held:
    """The k of F_k, or of an x_k that is known before step k draws."""
    letter = letter_of(symbols)
    is_history = letter and letter.base == "F" and not letter.suffix and len(letter.scripts) == 1
    if letter and is_history and not any(s.name == "F" for s in formula.names.sequences()):
        return Held(formula.number(letter.scripts[0].parts[0], at))
    found, program = _reference(symbols, formula), _program(formula.names.context)
    if found and program and _is_the_state(program, found):
        return Held(formula.number(found.indices[0], at), found.meaning.term)
    raise Unreadable(f"cannot condition on {written(symbols)}; {_ADVICE}", at)


def _reference(symbols: Symbols, formula: Formula) -> Reference | None:
    letter = letter_of(symbols)
    return formula.names.find(letter, is_operand_next=False) if letter else None


def _program(context: Context) -> Program | None:
    return program_of(context.claim(TRUE))


def _offset(program: Program, found: Reference) -> set[object]:
    """For each line in a range that gives the sequence, its index less that of the range."""
    lines = [] if found.meaning.term is None else program.pieces.get(found.meaning.term, [])
    steps = (spine(line.target)[1][0] - line.loops[0].index for line in lines if line.loops)
    return set(map(constant, steps))


def _is_the_state(program: Program, found: Reference) -> bool:
    """Whether the sequence is random, and its k-th element is given before step k draws."""
    term = found.meaning.term
    if term is None or len(found.indices) != 1 or found.powers or not program.sources(term):
        return False
    lines = [line for line in program.pieces[term] if line.loops]
    is_early = all(
        draw.places[0] == line.places[0] and draw.places > line.places
        for line in lines
        for draw in program.draws
    )
    return _offset(program, found) == {0 if is_early else 1}
