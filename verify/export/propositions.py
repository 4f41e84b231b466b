"""What `kernel/branch.py` knows on a branch, with a Coq proof of each literal."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

from verify.export.script import Code, Script, halves, ratio, whole
from verify.logic.sorts import BOOL
from verify.logic.terms import Num, Op, Term, is_op, subterms
from verify.logic.vocabulary.arithmetic import integer

# A formula, its truth value, and a proof of the formula or of its negation.
Shown = tuple[Term, bool, Code]

_KEEP_WHOLE = ("add", "sub", "mul", "neg")


class Knowledge:
    """`clash` is a proof of False, once the literals give one."""

    def __init__(
        self, script: Script, literals: Iterable[Shown], parent: Knowledge | None = None
    ) -> None:
        self._script = script
        self._proofs: dict[tuple[Term, bool], Code] = dict(parent._proofs) if parent else {}
        self._clauses: list[tuple[Term, Term, Code]] = list(parent._clauses) if parent else []
        self.clash: Code | None = None
        pending = deque(literals)
        while pending and self.clash is None:
            while pending and self.clash is None:
                pending.extend(self._record(*pending.popleft()))
            pending.extend(self._units())
        for (formula, truth), denial in self._proofs.items():
            if self.clash is None and not truth and is_op(formula, "integer"):
                proof = self.proof(formula, True)
                self.clash = proof and (denial, proof)

    def proof(self, formula: Term, truth: bool) -> Code | None:
        if (formula, truth) in self._proofs:
            return self._proofs[formula, truth]
        by = self._by
        match formula, truth:
            case Op("true"), True:
                return "I"
            case Op("false"), False:
                return "(fun no : False => no)"
            case Op("not", (a,)), _:
                return self.proof(a, False) if truth else by(("not_not", a), (a, True))
            case Op("lt", (a, b)), _:
                return by(
                    ("Rnot_le_lt", b, a) if truth else ("Rle_not_lt", a, b), (b <= a, not truth)
                )
            case Op("and" | "or" as name), _:
                a, b = halves(formula)
                if truth == (name == "and"):
                    return by(("@conj" if truth else "neither", a, b), (a, truth), (b, truth))
                first, second = (
                    ("@or_introl", "@or_intror") if truth else ("not_first", "not_second")
                )
                return by((first, a, b), (a, truth)) or by((second, a, b), (b, truth))
            case Op("implies", (a, b)), True:
                return by(("vacuously", a, b), (a, False)) or by(("anyway", a, b), (b, True))
            case Op("implies", (a, b)), False:
                return by(("not_implied", a, b), (a, True), (b, False))
            case Op("le" | "eq" as name, (a, b)), _ if a is b:
                return ("Rle_refl" if name == "le" else "eq_refl", a) if truth else None
            case Op("le" | "eq" as name, (Num(a), Num(b))), _ if truth == (name == "le" and a < b):
                return self._script.about_numerals(formula if truth else ~formula)
            case Op("integer", (Num(value),)), _ if truth == (value.denominator == 1):
                if truth:
                    return ("integer_IZR", whole(value.numerator))
                return ("fraction", ratio(value), "eq_refl")
            case Op("integer", (number,)), True if is_op(number, *_KEEP_WHOLE):
                return self._whole(number)
        return None

    def _whole(self, number: Term) -> Code | None:
        """Sums and products of whole numbers are whole."""
        found: dict[Term, Code | None] = {}

        def is_given(part: Term) -> bool:
            return not is_op(part, *_KEEP_WHOLE) or (integer(part), True) in self._proofs

        for part in subterms(number, skip=is_given):
            proofs = [found[a] if a in found else self.proof(integer(a), True) for a in part.args]
            shown = [proof for proof in proofs if proof]
            found[part] = (f"integer_{part.name}", *part.args, *shown) if all(proofs) else None
        return found[number]

    def _by(self, rule: tuple[Code, ...], *premises: tuple[Term, bool]) -> Code | None:
        for premise in premises:
            if (proof := self.proof(*premise)) is None:
                return None
            rule = (*rule, proof)
        return rule

    def _record(self, formula: Term, truth: bool, proof: Code) -> list[Shown]:
        if other := self.proof(formula, not truth):
            self.clash = ("clash", formula, *((proof, other) if truth else (other, proof)))
        if other or self.proof(formula, truth):
            return []
        self._proofs[formula, truth] = proof
        match formula, truth:
            case Op("not", (a,)), _:
                return [(a, not truth, proof if truth else ("NNPP", a, proof))]
            case Op("lt", (a, b)), _:
                rule = ("Rlt_not_le", b, a) if truth else ("Rnot_lt_le", a, b)
                return [(b <= a, not truth, (*rule, proof))]
            case Op("and" | "or" as name), _:
                a, b = halves(formula)
                if truth == (name == "and"):
                    first, second = ("@proj1", "@proj2") if truth else ("not_left", "not_right")
                    return [(a, truth, (first, a, b, proof)), (b, truth, (second, a, b, proof))]
                self._clauses.append(
                    (a, b, proof) if truth else (~a, ~b, ("not_and_or", a, b, proof))
                )
            case Op("implies", (a, b)), True:
                self._clauses.append((~a, b, ("imply_to_or", a, b, proof)))
            case Op("implies", (a, b)), False:
                return [(a & ~b, True, ("imply_to_and", a, b, proof))]
            case Op("eq", (a, b)), True if a.sort == BOOL:
                return [(Op("implies", a, b) & Op("implies", b, a), True, ("alike", a, b, proof))]
            case Op("eq", (a, b)), False if a.sort == BOOL:
                return [((a | b) & ~(a & b), True, ("unlike", a, b, proof))]
        return []

    def _units(self) -> list[Shown]:
        units: list[Shown] = []
        clauses, self._clauses = self._clauses, []
        for a, b, proof in clauses:
            if denial := self.proof(a, False):
                units.append((b, True, ("so_right", a, b, proof, denial)))
            elif denial := self.proof(b, False):
                units.append((a, True, ("so_left", a, b, proof, denial)))
            else:
                self._clauses.append((a, b, proof))
        return units
