"""A theorem as the list of kernel rules that made it. Loading one applies those rules again."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Any, cast

from verify.kernel import certificate as parts, theorem as kernel
from verify.kernel.errors import KernelError, require
from verify.kernel.theorem import Theorem
from verify.store.terms import TermTable, dump_sort, earlier, load_sort, load_terms, reading

# What each rule and each part of a certificate takes, in order: a [t]erm, an earlier [s]tep,
# a [p]art of a certificate, a [n]ame or a pair of s[o]rts. A capital is a list of them, and *
# repeats the letter before it.
RULES = {
    "assume": "t",
    "discharge": "ts",
    "modus_ponens": "ss",
    "generalise": "tst*",
    "specialise": "st*",
    "instantiate": "so*",
    "unfold": "t",
    "cite": "n",
    "certify": "Stp",
    "consult": "nt",
}
PARTS = {
    "Given": "t",
    "Along": "tt",
    "Value": "t",
    "Square": "t",
    "Sum": "P",
    "Product": "P",
    "Quotient": "pp",
    "Clash": "",
    "Cases": "tpp",
    "Rewrite": "tp",
    "Contradiction": "TPp",
}


def premises(theorem: Theorem) -> list[Theorem]:
    """The theorems to which the last rule was applied. A labelled lemma counts as given."""
    if theorem.rule == "label":
        return []
    inputs = cast("tuple[object, ...]", theorem.inputs[0]) if theorem.rule == "certify" else None
    candidates = theorem.inputs if inputs is None else inputs
    return [item for item in candidates if isinstance(item, Theorem)]


def steps(theorem: Theorem, stop: Callable[[Theorem], bool] = lambda _: False) -> Iterator[Theorem]:
    """Every theorem beneath this one, each once and after its premises, not looking past `stop`."""
    seen: set[Theorem] = set()
    pending = [(theorem, False)]
    while pending:
        step, expanded = pending.pop()
        if expanded:
            yield step
        elif step not in seen:
            seen.add(step)
            pending.append((step, True))
            if not stop(step):
                pending.extend((premise, False) for premise in reversed(premises(step)))


def dump(theorem: Theorem) -> dict[str, object]:
    terms = TermTable()
    tables: dict[str, dict[str, tuple[int, object]]] = {"parts": {}, "steps": {}}
    numbers: dict[object, int] = {}

    def row(table: str, head: str, kinds: str, values: tuple[object, ...]) -> int:
        letters = _letters(kinds, len(values))
        data = [head, *map(write, letters, values)]
        return tables[table].setdefault(repr(data), (len(tables[table]), data))[0]

    def write(kind: str, value: Any) -> object:
        if kind.isupper():
            return [write(kind.lower(), item) for item in value]
        if kind == "p" and value not in numbers:
            name = type(value).__name__
            values = tuple(getattr(value, field.name) for field in fields(value))
            numbers[value] = row("parts", name, PARTS[name], values)
        if kind in "ps":
            return numbers[value]
        return (
            terms.add(value) if kind == "t" else value if kind == "n" else [*map(dump_sort, value)]
        )

    for step in steps(theorem):
        if step.rule == "label":
            numbers[step] = row("steps", "lemma", "n", step.inputs[:1])
        else:
            numbers[step] = row("steps", step.rule, RULES[step.rule], step.inputs)
    stored = {name: [data for _, data in table.values()] for name, table in tables.items()}
    return {"terms": terms.rows, **stored}


def load(data: Any, resolve: Callable[[str], Theorem]) -> Theorem:
    """`resolve` gives the theorem of a lemma or an entry that the proof cites."""
    made: dict[str, list[Any]] = {"p": [], "s": []}

    def read(kind: str, value: Any) -> object:
        if kind.isupper():
            require(isinstance(value, list), "expected a list")
            return tuple(read(kind.lower(), item) for item in value)
        if kind == "n":
            require(isinstance(value, str), "expected a name")
            return value
        return tuple(map(load_sort, value)) if kind == "o" else earlier(made[kind], value)

    def arguments(kinds: str, values: list[Any]) -> list[object]:
        return list(map(read, _letters(kinds, len(values)), values))

    with reading():
        made["t"] = load_terms(data["terms"])
        for head, *values in data["parts"]:
            made["p"].append(getattr(parts, head)(*arguments(PARTS[head], values)))
        for head, *values in data["steps"]:
            if head == "lemma":
                made["s"].append(resolve(str(*arguments("n", values))))
            else:
                made["s"].append(getattr(kernel, head)(*arguments(RULES[head], values)))
        theorem: Theorem = made["s"][-1]
    return theorem


def _letters(kinds: str, count: int) -> str:
    if kinds.endswith("*"):
        kinds = kinds[:-2] + kinds[-2] * (count - len(kinds) + 2)
    if len(kinds) != count:
        raise KernelError("a stored step has the wrong number of parts")
    return kinds
