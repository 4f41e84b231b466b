"""Which atoms to treat as parameters. The rest are unknowns of a semidefinite programme."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from verify.kernel.branch import Literal
from verify.kernel.errors import KernelError
from verify.kernel.lifting import Lifting
from verify.language.holes import is_hole
from verify.logic.sorts import REAL, VEC
from verify.logic.terms import Num, Op, Term, Var, is_op
from verify.prove.arithmetic.laurent import operands
from verify.prove.walks import ARITHMETIC, has_vectors, remembered

# Beyond this, sampling covers the region too thinly to be of use.
MAX_PARAMETERS = 10


class Structure:
    """The arithmetic structure of terms, as the kernel's lifting sees it."""

    def __init__(self, rewrites: Mapping[Term, Term]) -> None:
        self.rewrites = rewrites
        self.divisors = remembered(self._divisors, lambda term: is_op(term, *ARITHMETIC))
        self.is_plain = remembered(self._is_plain, lambda term: is_op(term, *ARITHMETIC))

    def children(self, term: Term) -> tuple[Term, ...]:
        own = term.args if is_op(term, "le", "eq") else operands(term)
        return own or ((self.rewrites[term],) if term in self.rewrites else ())

    def walk(self, roots: Iterable[Term]) -> Iterator[Term]:
        """Each arithmetic subterm once, children first."""
        seen: set[Term] = set()
        pending = [(root, False) for root in roots][::-1]
        while pending:
            term, expanded = pending.pop()
            if expanded:
                yield term
            elif term not in seen:
                seen.add(term)
                pending += [(term, True), *((child, False) for child in self.children(term)[::-1])]

    def own_divisor(self, term: Term) -> Term | None:
        match term:
            case Op("div", (_, divisor)) if not isinstance(divisor, Num):
                return divisor
            case Op("pow", (base, Num(n))) if n < 0 and self.children(term):
                return base ** Num(-n)
        return None

    def _divisors(self, term: Term) -> tuple[Term, ...]:
        found = [inner for child in self.children(term) for inner in self.divisors(child)]
        own = self.own_divisor(term)
        return tuple(dict.fromkeys(found if own is None else [*found, own]))

    def _is_plain(self, term: Term) -> bool:
        """No vector occurs in it."""
        if children := self.children(term):
            return term.sort != VEC and all(map(self.is_plain, children))
        return not has_vectors(term)


def choices(literals: Sequence[Literal], structure: Structure) -> Iterator[Lifting]:
    """Liftings with more and more parameters, until the relations are linear in the unknowns."""
    chooser = _Chooser([relation for relation, _ in literals], structure)
    plain, lower = structure.is_plain, chooser.lower_degree
    stages: list[Callable[[], object]]
    if chooser.has_vectors:
        chooser.take_coefficients()
        strict = [relation for relation, truth in literals if not truth]
        stages = [partial(lower, 1, plain), partial(chooser.isolate_norms, strict)]
        stages += [partial(lower, 2), partial(lower, 1)]
    else:
        stages = [lambda: None, partial(lower, 2, plain), partial(lower, 1, plain)]
    last = None
    for stage in stages:
        stage()
        if len(chooser.lift.parameters) > MAX_PARAMETERS:
            return
        if chooser.lift is not last:
            yield (last := chooser.lift)


class _Chooser:
    def __init__(self, relations: Sequence[Term], structure: Structure) -> None:
        self.relations, self.structure = relations, structure
        self.lift = Lifting((), structure.rewrites)
        self.has_vectors = not all(map(structure.is_plain, relations))
        self.terms = list(structure.walk(relations))
        if self.promote(filter(is_hole, self.terms)) and self.has_vectors:
            # A number that has bounds of its own may be what the hole's value is measured in.
            bounded = (v for r in relations if structure.is_plain(r) for v in structure.walk([r]))
            self.promote(self.unknowns(*(v for v in bounded if isinstance(v, Var))))
        for term in self.terms:
            if (divisor := structure.own_divisor(term)) is not None:
                self.promote(self.unknowns(divisor))
            elif is_op(term, "mul") and term.sort == VEC:
                self.promote(self.unknowns(term.args[0]))

    def promote(self, atoms: Iterable[Term]) -> bool:
        if new := tuple(dict.fromkeys(atoms)):
            self.lift = Lifting((*self.lift.parameters, *new), self.structure.rewrites)
        return bool(new)

    def monomials(self, term: Term) -> list[tuple[int, ...]]:
        try:
            return list(self.lift(term).terms)
        except KernelError:  # it divides by zero on this branch, so it is not used
            return []

    def unknowns(self, *terms: Term) -> list[Term]:
        numbers = [n for term in terms for monomial in self.monomials(term) for n in monomial]
        return [self.lift.atoms[number] for number in numbers]

    def take_coefficients(self) -> None:
        """Plain factors of terms with vectors. Seeing them early saves lifting everything twice."""
        plain = self.structure.is_plain
        for term in self.terms:
            if is_op(term, "mul") and term.sort == REAL and not plain(term):
                self.promote(self.unknowns(*filter(plain, term.args)))
        for relation in self.relations if any(is_op(t, "norm") for t in self.terms) else ():
            parts = list(self.structure.walk([relation]))
            if any(is_op(part, "norm") for part in parts):  # a bound on a norm will be squared
                self.promote(self.unknowns(*(p for p in parts if p.sort == REAL and plain(p))))
        self.take_neighbours()

    def take_neighbours(self) -> None:
        """Whatever bounds a parameter belongs to the description of the region."""
        plain = [r for r in self.relations if self.structure.is_plain(r)]
        groups = [(relation, set(self.structure.walk([relation]))) for relation in plain]
        while self.promote(
            atom
            for relation, parts in groups
            if not parts.isdisjoint(self.lift.parameters)
            for atom in self.unknowns(*relation.args)
        ):
            pass

    def isolate_norms(self, relations: Iterable[Term]) -> None:
        """Where a norm is compared with a sum of others, promote those. It can then be squared."""
        for relation in relations:
            if relation.args[0].sort == REAL:
                gap = relation.args[1] - relation.args[0]
                norms = [atom for atom in self.unknowns(gap) if is_op(atom, "norm")]
                if len(self.monomials(gap)) > 2 and len(norms) > 1:
                    self.promote(sorted(norms, key=lambda norm: norm.depth)[:-1])

    def lower_degree(self, degree: int, allowed: Callable[[Term], bool] = lambda _: True) -> None:
        """Promote the atoms that occur most in higher monomials, until none is left."""
        sides = [side for r in self.relations for side in r.args if side.sort == REAL]
        high = [
            [self.lift.atoms[number] for number in monomial]
            for monomial in dict.fromkeys(m for side in sides for m in self.monomials(side))
            if len(monomial) > degree
        ]
        chosen: list[Term] = []
        while counts := Counter(atom for atoms in high for atom in atoms if allowed(atom)):
            chosen.append(max(counts, key=lambda atom: (not is_op(atom, "dot"), counts[atom])))
            high = [[atom for atom in atoms if atom is not chosen[-1]] for atoms in high]
            high = [atoms for atoms in high if len(atoms) > degree]
        if self.promote(chosen) and self.has_vectors:
            self.take_neighbours()
