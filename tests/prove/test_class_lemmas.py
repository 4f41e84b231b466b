"""The prover states the lemmas that the records of the classes name, and knows no others."""

from dataclasses import replace

import pytest

from verify.kernel.obligation import obligation
from verify.language.reader import parse_claims
from verify.logic.classes import CLASSES, Lemma
from verify.prove import classes, interpolation, rules


def stated(declared, assumed, monkeypatch, pairs="all"):
    """The lemmas that are stated about two points."""
    names, applied = set(), classes.applied
    monkeypatch.setattr(classes, "applied", lambda name, *a: names.add(name) or applied(name, *a))
    text = f"real mu, L\nvector x, y\nfunction f: {declared}\nassume {assumed}\n"
    task = obligation(parse_claims(text + "claim c: f(x) <= f(y)")[0].claim)
    interpolation.with_classes(rules.assumptions(task), task.conclusion, pairs)
    outright = {name for record in CLASSES.values() for name in record.outright}
    return names - outright - {"gradient_is_subgradient", "curvatures_are_ordered"}


BOTH = "strongly_convex(mu), smooth(L)"


@pytest.mark.parametrize(
    ("declared", "assumed", "names"),
    [
        ("convex", "L > 0", "above_plane"),
        ("convex, lipschitz(L)", "L > 0", "above_plane subgradient_is_bounded"),
        ("convex, smooth(L)", "L > 0", "cocoercive"),
        ("convex, smooth(L)", "L >= 0", "cocoercive above_plane"),
        ("strongly_convex(mu)", "L > 0", "above_parabola"),
        (BOTH, "mu < L", "strongly_cocoercive"),
        (BOTH, "mu <= L", "strongly_cocoercive above_parabola"),
        ("smooth(L)", "L > 0", "smooth_interpolation"),
        ("smooth(L)", "L >= 0", "smooth_interpolation between_parabolas"),
        ("lipschitz(L)", "L > 0", "lipschitz_bound"),
        (
            "smooth(L), lipschitz(mu)",
            "L > 0",
            "smooth_interpolation lipschitz_bound gradient_is_bounded",
        ),
    ],
)
def test_only_the_strongest_lemmas_are_stated(declared, assumed, names, monkeypatch):
    assert stated(declared, assumed, monkeypatch) == set(names.split())


def test_classes_apart_get_their_own_lemmas(monkeypatch):
    assert stated(BOTH, "mu < L", monkeypatch, "apart") == {"cocoercive", "above_parabola"}


def test_a_lemma_needs_only_its_name_in_a_record(monkeypatch):
    record = replace(CLASSES["smooth"], lemmas=(Lemma("gradient_is_lipschitz"),))
    monkeypatch.setitem(CLASSES, "smooth", record)
    assert stated("smooth(L)", "L > 0", monkeypatch) == {"gradient_is_lipschitz"}
