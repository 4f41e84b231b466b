"""Terms, claims and witnesses as the plain data of an outcome."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.logic.terms import Lam, Term, subterms
from verify.logic.vocabulary.logic import TRUE
from verify.notation.latex import as_array, claim_parts, latex
from verify.notation.layout import layout, let_names
from verify.notation.text import claim_text, text
from verify.notation.typography import Spelling
from verify.outcomes.results import Formula, Instance, Statement
from verify.store.terms import packed

if TYPE_CHECKING:
    from verify.witness.evaluation.values import Witness


def formula(term: Term, names: Mapping[Term, str]) -> Formula:
    return Formula(text(term, names), latex(term, names))


def definition(name: str, term: Term, names: Mapping[Term, str]) -> Formula:
    others = {named: word for named, word in names.items() if named is not term}
    meaning = formula(term, others)
    symbol = Spelling(names.values())(name)
    return Formula(f"{name} = {meaning.text}", f"{symbol} = {meaning.latex}")


def defining(name: str, term: Term) -> Statement:
    """Its data is that of a claim which only names the term."""
    line, data = definition(name, term, {}), packed(Claim((), (), TRUE, ((name, term),)))
    return Statement(line.text, line.latex, conclusion=line, data=data)


def statement(claim: Claim) -> Statement:
    names, parts, written = let_names(claim), layout(claim), claim_text(claim)
    hypotheses = {term: formula(term, names) for term in claim.assumptions}
    typeset, lines = claim_parts(claim), iter(written.splitlines())
    declarations = tuple(Formula(next(lines), source) for source in typeset.declarations)
    # Printed alone, a definition keeps its bound variables' names, but that reads all the names.
    binding: set[Term] = set()
    for term in subterms(*names):
        if isinstance(term, Lam) or not binding.isdisjoint(term.args):
            binding.add(term)
    listed = [Formula(next(lines).removeprefix("let "), source) for source in typeset.definitions]
    definitions = tuple(
        definition(name, term, names) if term in binding else line
        for (name, term), line in zip(parts.definitions, listed, strict=True)
    )
    return Statement(
        written,
        as_array(typeset),
        definitions,
        tuple(hypotheses.values()),
        formula(claim.conclusion, names),
        declarations,
        tuple(hypotheses[term] for term in parts.assumptions),
        packed(claim),
    )


def instance(
    claim: Claim, witness: Witness, broken: Term | None = None, sides: Sequence[object] | None = ()
) -> Instance:
    from verify.notation.showing import describe, show
    from verify.store import witnesses

    values = describe(witness)
    declared = [variable.name for variable in claim.variables if variable.name in values]
    names, run, plot = let_names(claim), Instance({}).run, None
    if program_of(claim):
        from verify.outcomes import runs
        from verify.witness.unrolling import at_sizes_of

        names = let_names(at_sizes_of(claim, witness.values))
        run = runs.table(claim, witness)
        plot = None if broken is None else runs.plot(claim, witness)
        whole = {v.name for v in witness.values if v.sort.kind == "Fun" or v.name in declared}
        values = {
            name: value for name, value in values.items() if name in whole or _is_choice(name)
        }
    return Instance(
        {name: values[name] for name in (*declared, *sorted(values))},
        None if broken is None else formula(broken, names),
        tuple(map(show, sides or ())),
        witnesses.dump(witness),
        run,
        plot,
    )


def _is_choice(name: str) -> bool:
    """Of a run's values: not an element, which its table shows, nor how it was written out."""
    return "[" not in name and " " not in name
