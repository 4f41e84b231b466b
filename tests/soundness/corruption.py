"""Damaged copies of stored material, and what the kernel makes of them.

As a script, it prints what becomes of each corrupted field, so that it can run under `python -O`.
"""

import copy
import json
import sys

from verify.kernel.errors import KernelError
from verify.language.reader import parse_claims
from verify.store import witnesses
from verify.store.lemmas import replay
from verify.witness.verdicts import Proof, Refutation

JUNK = (None, True, -1, 10**30, 0.5, "", "1/0", "9" * 5000, "theory:../x", "\ud800", [], [[]], {})


def places(data, path=()):
    """The path to every field, at any depth."""
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield (*path, key)
        yield from places(data[key], (*path, key))


def at(data, path):
    return at(data[path[0]], path[1:]) if path else data


def edited(data, path, *new):
    """A copy with the field replaced, or removed if nothing takes its place."""
    data, (key, *rest) = copy.copy(data), path
    if rest or new:
        data[key] = edited(data[key], rest, *new) if rest else new[0]
    else:
        del data[key]
    return data


def neighbour(value):
    """Another value of the same kind, which only the kernel can tell from the right one."""
    if isinstance(value, str):
        return f"{value}1" if value[-1:].isdigit() else f"{value}'"
    if isinstance(value, int):
        return value - 1 if value else 1
    return value[::-1] if isinstance(value, list) else None


def fuzzed(data, paths, random):
    """A copy with a few fields removed, changed a little, or replaced by junk or other fields."""
    original = data
    numbers = [path for path in paths if str(at(data, path))[-1:].isdigit()]
    if numbers and random.random() < 0.5:  # this keeps the shape, and so gets further
        path = random.choice(numbers)
        value = at(data, path)
        others = ["0", "-1", "1/3", "9" * 50] if isinstance(value, str) else range(value + 2)
        return edited(data, path, random.choice(others))
    for path in sorted(random.sample(paths, random.choice([1, 1, 2, 3])), key=len, reverse=True):
        near, other = neighbour(at(original, path)), at(original, random.choice(paths))
        new = random.choice([[], [random.choice(JUNK)], [near], [near], [other]])
        try:
            data = edited(data, path, *new)
        except (LookupError, TypeError):  # an earlier change took the field away
            continue
    return data


def no_entry(id):
    raise KernelError(f"there is no entry called {id}")


def proves(claim, proof, instance):
    """Anything but a `KernelError` is a fault of a reader, and is raised."""
    try:
        Proof(claim, replay(proof, no_entry), witnesses.load(instance))
    except KernelError:
        return False
    return True


def refutes(claim, witness):
    try:
        Refutation(claim, witnesses.load(witness))
    except KernelError:
        return False
    return True


def accepted_corruptions(data, accepted):
    """How many corruptions there are, one field at a time, and those that are accepted."""
    changes = [
        (path, *new)
        for path in places(data)
        for new in ([], [None], [neighbour(at(data, path))])
        if new != [at(data, path)]
    ]
    return len(changes), [change for change in changes if accepted(edited(data, *change))]


def survey(true_text, proof, instance, false_text, witness):
    """`accepted_corruptions` of the proof of one claim, and of the witness against another."""
    true, false = (parse_claims(text)[0].claim for text in (true_text, false_text))
    return (
        accepted_corruptions(proof, lambda damaged: proves(true, damaged, instance)),
        accepted_corruptions(witness, lambda damaged: refutes(false, damaged)),
    )


if __name__ == "__main__":
    print(json.dumps([__debug__, survey(*json.load(sys.stdin))]))
