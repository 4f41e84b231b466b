import sys
from pathlib import Path

import pytest

from verify.logic.errors import InputError
from verify.runner.loading import load

LEMMA = """
with paper.lemma({number}, "A square", uses={uses}) as lemma:
    x = lemma.real("x")
    lemma.states(None, x**2 >= 0)
"""


def refusal(*paths):
    with pytest.raises(InputError) as raised:
        load(paths)
    return str(raised.value)


def test_a_folder_is_read_in_name_order_and_left_untouched(write, module):
    write("draft/b.claims", "real x\nclaim second: x^2 >= 0")
    write("draft/common.py", "NUMBER = 4")
    module("draft/a.py", "from .common import NUMBER" + LEMMA.format(number="NUMBER", uses=[]))
    write("draft/more/c.claims", "claim third: 1 < 2")
    write("draft/setup.py", "raise SystemExit('an unrelated file was imported')")
    before = sorted(Path().rglob("*"))
    assert list(load(["draft"]).entries) == ["lemma-4", "second", "third"]
    assert sorted(Path().rglob("*")) == before


def test_a_bare_number_cites_the_result_of_that_number_in_a_neighbour(module):
    module("draft/a.py", LEMMA.format(number=1, uses=[]))
    paper = load([module("draft/b.py", LEMMA.format(number=2, uses=[1]))])
    assert list(paper.entries) == ["lemma-2"]
    assert paper.entries["lemma-2"].uses == ("lemma-1",)


def test_a_folder_called_lemmas_is_the_users_own(module):
    module("lemmas/a.py", LEMMA.format(number=999, uses=[]))
    imported = sys.modules.get("lemmas")
    assert list(load(["lemmas"]).entries) == ["lemma-999"]
    assert sys.modules.get("lemmas") is imported


def test_an_edited_module_is_read_again(module):
    assert list(load([module("a.v2.py", LEMMA.format(number=1, uses=[]))]).entries) == ["lemma-1"]
    assert list(load([module("a.v2.py", LEMMA.format(number=2, uses=[]))]).entries) == ["lemma-2"]


def test_a_section_belongs_to_the_module_that_makes_it(module):
    module("a.py", "from .b import paper as later" + LEMMA.format(number=1, uses=[]))
    module("b.py", LEMMA.format(number=2, uses=[]))
    assert load(["."]).file_of("lemma-2") == Path("b.py")
    assert list(load(["a.py"]).entries) == ["lemma-1"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = (", "a.py:4:5: '(' was never closed"),
        ("x = 1 / 0", "a.py:4:5: ZeroDivisionError"),
        ("raise SystemExit(0)", "a.py:4:1: SystemExit"),
        ("v = paper.context().vector('v')\nw = v * v", "a.py:5:5: cannot multiply two vectors"),
        ("", "a.py:1:1: there are no claims"),
        (
            LEMMA.format(number=1, uses=["lemma-11"]),
            "no entry called lemma-11; did you mean lemma-1?",
        ),
        (LEMMA.format(number=1, uses=[]) * 2, "lemma-1 is already the name of a.py:6"),
        (LEMMA.format(number=1, uses=[2]) + LEMMA.format(number=2, uses=[1]), "in a circle"),
    ],
    ids=["syntax", "exception", "exit", "sort", "empty", "unknown", "duplicate", "circle"],
)
def test_a_bad_module_is_a_located_error(module, text, expected):
    message = refusal(module("a.py", text))
    assert message.startswith("a.py:")
    assert expected in message


def test_bad_paths(write, module):
    good = write("paper.claims", "claim one: 1 < 2")
    Path("empty").mkdir()
    assert "did you mean paper.claims?" in refusal("papers.claims")
    assert "no .claims file" in refusal("empty")
    assert "expected a .claims file" in refusal(write("notes.txt", "claim one: 1 < 2"))
    assert "no claims" in refusal(good, module("bare.py", ""))
    twins = (module(name, "paper.context().claim('one', sqrt(4) > 1)") for name in ("a.py", "b.py"))
    assert "already the name" in refusal(*twins)


@pytest.mark.parametrize("line", ["from lemmas.common import made", "from lemmas import common"])
def test_a_folder_imports_itself_by_name_and_only_once(cli, write, module, line):
    write("lemmas/common.py", "made = object()")
    text = f"""
    {line}
    import lemmas.common
    from .common import made as relatively
    assert lemmas.common.made is relatively
    with paper.context() as text:
        text.claim("mine", text.real("x") ** 2 >= 0)
    """
    module("lemmas/a.py", text)
    assert cli("check", "lemmas", "--json").verdicts == {"mine": "proved"}


def test_the_ending_of_a_claims_file_may_be_in_capitals(cli, write):
    file = write("paper/A.CLAIMS", "claim one: 1 > 0")
    assert cli("check", file).status == cli("check", "paper").status == 0
