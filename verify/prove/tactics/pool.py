"""The terms of a goal, and the instances of a general statement that are about them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from verify.logic.programs import spine
from verify.logic.terms import App, Lam, Op, Term, is_op, subterms
from verify.prove.tactics.general import Form, exposed
from verify.prove.tactics.matching import Binding, holes, is_hole, match
from verify.prove.walks import is_closed

ARITHMETIC = ("add", "sub", "neg", "mul", "div", "zero")
RELATIONS = ("le", "lt", "eq")
CONNECTIVES = ("true", "false", "not", "and", "or", "implies", "forall", "exists")
# More instances of one statement than this drown the arithmetic; the derivation should name one.
MAX_INSTANCES = 16
MAX_MATCHES_TRIED = 3000


def is_atom(term: Term) -> bool:
    """Whether the term is a compound that the certificate rule does not look into."""
    if is_op(term, "pow"):
        return bool(term.args[1].free)
    return isinstance(term, App) or (
        isinstance(term, Op) and term.name not in (*ARITHMETIC, *RELATIONS, *CONNECTIVES)
    )


def atoms(formula: Term) -> list[Term]:
    """The closed atoms of a formula: left to right, and outer ones first."""
    if "closed atoms" not in formula.memo:
        seen, pending = dict[Term, None](), [formula]
        while pending:
            if (term := pending.pop()) not in seen:
                seen[term] = None
                pending += reversed(term.args)
        formula.memo["closed atoms"] = [term for term in seen if is_atom(term) and is_closed(term)]
    return list(formula.memo["closed atoms"])


class Pool:
    def __init__(self, *formulas: Term) -> None:
        self.terms: dict[Term, None] = {}
        self.functions: list[Term] = []
        self._by_head: dict[str, list[Term]] = defaultdict(list)
        self.add(*formulas)

    def add(self, *formulas: Term) -> None:
        for term in subterms(*(formula for formula in formulas if formula not in self.terms)):
            if term not in self.terms and term.args and is_closed(term):
                self.terms[term] = None
                if isinstance(term, Lam):
                    self.functions.append(term)
                else:
                    self._by_head[term.name].append(term)

    def bindings(
        self, form: Form, goal: Term, facts: Sequence[Term], *, asked: bool = True
    ) -> list[Binding]:
        """Ways to fill the form's holes, the likeliest first. Unasked, bounds suggest none."""
        patterns = [(p, self._by_head[p.name]) for p in _patterns(form.conclusions)]
        guards = [g for g in _guard_patterns(form, facts) if asked or not _is_bound(g[0])]
        inside = [(p, self._by_head[p.name]) for p in _patterns(form.guards)]
        search = _Join(form.wanted)
        for conclusion in form.conclusions:
            if (whole := match(conclusion, goal, Binding())) is not None:
                search.run(whole, guards + patterns + inside, [])
        search.run(Binding(), patterns, guards)
        if not search.found and asked:
            search.run(Binding(), guards + inside, [])
        return list(search.found.values())


def completions(form: Form, binding: Binding, facts: Iterable[Term]) -> Iterator[Binding]:
    """Fill the holes that are left by finding guards among the facts."""
    if form.wanted <= binding.values.keys():
        return iter([binding])
    search = _Join(form.wanted)
    guards, missing = _guard_patterns(form, list(facts)), form.wanted - binding.values.keys()
    telling = [g for g in guards if not _is_bound(g[0])]
    suffice = all(any(name in holes(guard) for guard, _ in telling) for name in missing)
    search.run(binding, telling if suffice else guards, [])
    return islice(search.found.values(), MAX_INSTANCES)


def _patterns(formulas: Sequence[Term]) -> list[Term]:
    for formula in formulas:
        if "patterns" not in formula.memo:
            formula.memo["patterns"] = [atom for part in exposed(formula) for atom in atoms(part)]
    found = {atom: None for formula in formulas for atom in formula.memo["patterns"]}
    # A dot product, or a hole applied to something, fits too much to lead the search.
    return sorted(found, key=lambda p: is_op(p, "dot") + 2 * is_hole(spine(p)[0]))


def _guard_patterns(form: Form, facts: Sequence[Term]) -> list[tuple[Term, Sequence[Term]]]:
    telling_first = sorted(form.guards, key=_is_bound)
    return [(guard, facts) for guard in telling_first if not is_hole(spine(guard)[0])]


def _is_bound(guard: Term) -> bool:
    """Too many facts have the shape of such a guard for it to say which instance is meant."""
    return is_op(guard, "integer", "not", *RELATIONS)


class _Join:
    """Matches one pattern after another, each optional, until every wanted hole is filled."""

    def __init__(self, wanted: frozenset[str]) -> None:
        self.wanted = wanted
        self.found: dict[tuple[int, ...], Binding] = {}
        self.tries = 0

    def run(
        self,
        binding: Binding,
        patterns: Sequence[tuple[Term, Sequence[Term]]],
        afterwards: Sequence[tuple[Term, Sequence[Term]]],
    ) -> None:
        """`afterwards` may complete a binding, but not start one."""
        missing = self.wanted - binding.values.keys()
        if not missing:
            key = tuple(binding.values[name].digest for name in sorted(self.wanted))
            self.found.setdefault(key, binding)
            return
        before = len(self.found)
        for position, (pattern, candidates) in enumerate(patterns):
            vague = is_hole(spine(binding.fill(pattern))[0]) or is_op(pattern, *RELATIONS)
            if holes(pattern).isdisjoint(missing) or (vague and len(self.found) > before):
                continue
            for candidate in candidates:
                self.tries += pattern.name == candidate.name
                if len(self.found) >= MAX_INSTANCES or self.tries > MAX_MATCHES_TRIED:
                    return
                if (extended := match(pattern, candidate, binding)) is not None:
                    kept = {k: v for k, v in extended.values.items() if k in self.wanted}
                    rest = [*patterns[position + 1 :], *afterwards]
                    self.run(Binding(kept, extended.sorts), rest, [])
