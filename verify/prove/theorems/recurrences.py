"""An assumed equation that gives each element outright serves as a definition, like a `let`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter

from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import constant, tidy
from verify.logic.programs import Line, Program, spine
from verify.logic.substitution import substitute
from verify.logic.terms import Num, Term, is_op, subterms
from verify.prove.theorems.elements import as_element, elements_in
from verify.prove.theorems.rules import Rule, rules_of
from verify.prove.theorems.scope import Scope
from verify.prove.theorems.unfolding import definition


def adopt(scope: Scope, program: Program) -> None:
    updates = scope.shared.updates = _explicit(program)
    for line in updates.values():
        own = (rule for rule in scope.rules if _states(rule, line))
        if rule := next(own, None):
            scope.rules[scope.rules.index(rule)] = replace(rule, is_definition=True)
    names = scope.shared.names = frozenset(
        name for name, line in updates.items() if _is_a_name(program, line)
    )
    scope.rules += _starts(scope, updates)
    scope.rules = [new for rule in scope.rules[:] for new in _written_out(scope, rule, names)]


def _starts(scope: Scope, updates: dict[str, Line]) -> list[Rule]:
    """The equations that give a starting value by others, or outright."""

    def is_start(element: Term) -> bool:
        head, indices = spine(element)
        if (line := updates.get(head.name)) is None:
            return all(type(index) is Num for index in indices)
        gap = constant(first_given(line) - indices[0])
        return type(indices[0]) is Num and gap is not None and gap > 0

    found, used = list[Rule](), set[Term]()
    for formula, fact in scope.facts.items():
        if is_op(formula, "eq") and as_element(target := formula.args[0]):
            needs = {*elements_in(formula.args[1])}
            is_new = spine(target)[0].name in updates and target not in used | needs
            if is_new and all(map(is_start, (target, *needs))):
                found.append(Rule(fact, (), (), formula, is_definition=True))
                used |= {target, *needs}
    return found


def first_given(line: Line) -> Term:
    """The index of the first element that an update gives."""
    loop = line.loops[0]
    return normal(tidy(substitute(line.target.args[1], {loop.index: loop.low})))


def _explicit(program: Program) -> dict[str, Line]:
    """For each sequence the first such line, unless it needs its own result or a later one."""
    found: dict[str, Line] = {}
    for line in program.lines:
        if line.kind != "assumes" or not is_op(line.formula, "eq") or len(line.loops) != 1:
            continue
        element = program.element(line.target)
        if element is None or element[0].name in found or program.sources(line.formula):
            continue
        is_declared = all(piece.kind == "declares" for piece in program.pieces[element[0]])
        is_update = is_declared and _offset(line, line.target) is not None
        if is_update and _is_ordered(program, more := found | {element[0].name: line}):
            found = more
    return found


def _offset(line: Line, element: Term) -> Fraction | None:
    """How far the element's one index is past the line's step."""
    indices = spine(element)[1]
    return constant(indices[0] - line.loops[0].index) if len(indices) == 1 else None


def _is_ordered(program: Program, updates: dict[str, Line]) -> bool:
    order = TopologicalSorter[str]()
    for name, line in updates.items():
        for part in filter(program.element, subterms(line.formula.args[1])):
            if source := updates.get(other := spine(part)[0].name):
                used, given = _offset(line, part), _offset(source, source.target)
                if used is None or given is None or used > given:
                    return False
                order.add(name, *[other] * (used == given))
    try:
        order.prepare()
    except CycleError:
        return False
    return True


def _is_a_name(program: Program, line: Line) -> bool:
    """Whether the line gives a sequence from its first element on, with no starting value."""
    head = spine(line.target)[0]
    first = substitute(line.target, {line.loops[0].index: line.loops[0].low})
    match program.pieces[head]:
        case [piece] if len(piece.loops) == 1 and head not in line.formula.args[1].free:
            declared = substitute(piece.target, {piece.loops[0].index: piece.loops[0].low})
            return normal(declared) is normal(first)
    return False


def _states(rule: Rule, line: Line) -> bool:
    if len(rule.holes) != 1 or not is_op(rule.conclusion, "eq"):
        return False
    target = normal(substitute(line.target, {line.loops[0].index: rule.holes[0]}))
    return rule.conclusion.args[0] is target


def _written_out(scope: Scope, rule: Rule, names: frozenset[str]) -> Iterator[Rule]:
    """With each name replaced by its formula, except where the rule defines it."""
    said = rule.conclusion.args[1] if rule.is_definition else rule.conclusion

    def without_names(inner: Scope, fact: Theorem) -> Theorem:
        own = fact.conclusion.args[0] if rule.is_definition else None

        def equations(term: Term) -> Theorem | None:
            is_name = term is not own and spine(term)[0].name in names and bool(term.args)
            return inner.tidy(term) or (definition(inner, term) if is_name else None)

        return inner.rewritten(fact, equations)

    has_names = any(variable.name in names for variable in said.free)
    if has_names and (theorem := scope.deduced(rule, without_names)):
        yield from (replace(new, is_definition=rule.is_definition) for new in rules_of(theorem))
    else:
        yield rule
