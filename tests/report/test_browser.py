"""report.html in headless Chromium, for a small paper that is really checked."""

from dataclasses import replace
from pathlib import Path
from runpy import run_path

import pytest

from verify.outcomes.results import Check, Formula, Line, Statement
from verify.report.html import page as html
from verify.runner.checking import check_paper
from verify.runner.figures import illustrated
from verify.runner.loading import load
from verify.runner.tasks import Settings

BROWSING = run_path(str(Path(__file__).with_name("picture.py")))
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(BROWSING["CHROMIUM"] is None, reason="Chromium is not installed"),
]

AWKWARD = "</script><img src=x> <b>\"bold\"</b> {{ 7*7 }} &lt; 'a'"
PAPER = """
from verify import Section
first, second = Section("A", "Squares"), Section("B", "Cubes")
with first.lemma(1, "A square is not negative") as lemma:
    x = lemma.real("x")
    lemma.states(None, x**2 >= 0)
    lemma.step(29, x**2 >= x, "A leap").erratum("Not near 1/2.", repair=x**2 >= x - 1)
    lemma.step(290, x * x == x**2, "Written out")
with first.lemma(2, "Means", uses=[1]) as lemma:
    x, y = lemma.real("x"), lemma.real("y")
    lemma.states(None, x**2 + y**2 >= 2 * x * y)
    lemma.step(30, x - y == y - x, "A slip").erratum(
        "A sign.", repair=(x - y) ** 2 + 1 > 0, severity="misprint"
    )
with second.theorem(3, "A cube is not negative", uses=[2]) as theorem:
    x = theorem.real("x")
    theorem.needs(x >= 0, "The cube of -1.")
    theorem.states(None, x**3 >= 0)
with second.theorem(4, "Cubes grow") as theorem:
    x = theorem.real("x")
    theorem.states(None, x**3 >= x)
"""
FIGURE = """
from verify.runner.figures import Figure, Plot, Series, figure

@figure("lemma-1")
def halves(bench):
    measured, bound = Series("measured", (1, 0.5), (0.1, 0.1)), Series("bound", (4, 3))
    return Figure("Halves", "A caption.", (Plot("A plot", "t", (0, 1), measured, (bound,)),))
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory, engines):
    folder = tmp_path_factory.mktemp("paper")
    (folder / "figures").mkdir()
    (folder / "paper.py").write_text(PAPER)
    (folder / "figures" / "halves.py").write_text(FIGURE)
    paper = load([folder])
    checked = illustrated(paper, check_paper(paper, Settings(jobs=1, explain=True)))
    # These claims are too easy to need each other, so the chain is put in here.
    uses = {"theorem-3": ("lemma-2",), "lemma-2": ("eq-30", "lemma-1")}
    outcomes = (
        replace(o, check=replace(o.check, depends_on=uses.get(o.id, ()))) for o in checked.outcomes
    )
    return replace(checked, outcomes=tuple(outcomes))


@pytest.fixture(scope="module")
def browser():
    with BROWSING["chromium"]() as browser:
        yield browser


@pytest.fixture(scope="module")
def written(run):
    return html.report(run)


@pytest.fixture
def visit(browser, written, tmp_path):
    """Every visit must end with no complaint on the console, and no request but for the file."""
    file, complaints, requests, pages = tmp_path / "report.html", [], set(), []

    def visit(fragment="", text=written, **options):
        file.write_text(text, encoding="utf-8")
        pages.append(page := browser.new_page(**options))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
        page.goto(file.as_uri() + fragment)
        return page

    yield visit
    for page in pages:
        page.close()
    assert (complaints, requests) == ([], {file.as_uri()})


def shown(page, selector=".entry"):
    script = "all => all.filter(e => e.checkVisibility()).map(e => e.id || e.dataset.id)"
    return page.eval_on_selector_all(selector, script)


def test_the_first_screen_counts_only_what_is_true_as_stated(visit):
    page = visit()
    lead = "2 of 4 results hold as stated. 1 holds once corrected. 1 entry fails."
    assert page.inner_text(".lead") == lead
    assert "Theorem 4" in page.inner_text(".card.bad")
    box = page.locator(".cards").bounding_box()
    assert box["y"] + box["height"] < page.viewport_size["height"]


def test_filters_and_search(visit):
    page = visit()
    assert shown(page) == ["lemma-1", "lemma-2", "theorem-3", "theorem-4"]
    page.select_option("[name=mark]", "proved")
    assert shown(page) == ["lemma-1", "lemma-2"]
    page.select_option("[name=mark]", "erratum")
    assert (shown(page), page.inner_text("output")) == ([], "Nothing matches.")
    page.select_option("[name=show]", "all")
    assert shown(page) == ["lemma-1", "eq-29", "lemma-2", "eq-30"]
    page.select_option("[name=mark]", "")
    page.select_option("[name=section]", label="B. Cubes")
    assert shown(page) == ["theorem-3", "theorem-4"]
    page.fill("[name=words]", "NEGATIVE cube")
    assert shown(page) == ["theorem-3"]
    page.select_option("[name=section]", "")
    page.select_option("[name=show]", "")
    page.fill("[name=words]", "eq-29")
    assert shown(page) == ["lemma-1", "eq-29"]
    page.fill("[name=words]", "(x^2 [")
    assert shown(page) == []


def test_filters_combine_reach_the_errata_and_clear_at_once(visit):
    page = visit()
    page.select_option("[name=show]", "errata")
    assert page.inner_text("output") == "3 entries"
    assert shown(page, ".erratum") == ["erratum:theorem-3", "erratum:eq-29", "erratum:eq-30"]
    page.select_option("[name=section]", label="A. Squares")
    page.fill("[name=words]", "misprint")
    assert (shown(page), shown(page, ".erratum")) == (["lemma-2", "eq-30"], ["erratum:eq-30"])
    page.select_option("[name=show]", "results")
    assert (shown(page), shown(page, ".erratum")) == ([], [])
    page.click(".filtered [name=clear]")
    assert shown(page) == ["lemma-1", "lemma-2", "theorem-3", "theorem-4"]
    assert page.input_value("[name=words]") == ""


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("Thm 3", ["theorem-3"]),
        ("lem. 2", ["lemma-2"]),
        ("Theorem 2", ["lemma-2"]),
        ("equation 29", ["lemma-1", "eq-29"]),
        ("Eq. (29)", ["lemma-1", "eq-29"]),
        ("CÚBES", ["theorem-3", "theorem-4"]),  # the heading of a section
    ],
)
def test_search_knows_ordinary_spellings(visit, words, found):
    page = visit()
    page.fill("[name=words]", words)
    assert shown(page) == found


def test_back_restores_the_place_and_the_filters(visit):
    page = visit(viewport={"width": 1000, "height": 400})
    page.fill("[name=words]", "cube")
    page.locator(".node[data-id=lemma-1]").first.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    page.locator(".node[data-id=lemma-1]").first.click()
    page.wait_for_selector("#lemma-1[open]")
    assert page.input_value("[name=words]") == ""
    page.go_back()
    page.wait_for_selector("#lemma-1", state="hidden")
    assert (page.input_value("[name=words]"), page.evaluate("scrollY")) == ("cube", top)
    page.reload()
    assert (page.input_value("[name=words]"), shown(page)) == ("cube", ["theorem-3", "theorem-4"])


def test_a_repair_is_marked_where_it_differs(visit):
    page = visit("#eq-29")
    assert page.locator("#eq-29 .claim.good .changed").all_text_contents() == ["−", "1"]
    assert page.locator("#eq-29 .claim.bad .changed").count() == 0


def test_no_formula_of_the_paper_is_clipped_on_a_phone(visit):
    text = (Path(__file__).parents[2] / "reports" / "report.html").read_text("utf-8")
    page = visit(text=text, viewport={"width": 375, "height": 700})
    assert "Theorem 72" in page.inner_text(".answer")
    assert page.locator(".answer").bounding_box()["y"] < 400
    page.evaluate("for (const d of document.querySelectorAll('details')) d.open = true; fit()")
    boxes = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
    assert page.eval_on_selector_all("html, .statement dd, .proof li", boxes) == []


def test_no_arrow_of_the_paper_crosses_a_label(visit):
    page = visit(text=(Path(__file__).parents[2] / "reports" / "report.html").read_text("utf-8"))
    crossings = """graph => {
        const boxes = [...graph.querySelectorAll(".node path")].map(node => node.getBBox());
        const inside = ({x, y}) => boxes.some(b =>
            x > b.x && x < b.x + b.width && y > b.y + 1 && y < b.y + b.height - 1);
        return [...graph.querySelectorAll(".edge")].filter(edge => {
            const count = Math.floor(edge.getTotalLength() / 6);
            return Array.from({length: count}, (_, k) => edge.getPointAtLength(6 * k)).some(inside);
        }).length;
    }"""
    for proof in ("checked", "printed"):
        page.select_option("[name=proof]", proof)
        assert page.locator(".frame:not([hidden]) .edge").count() > 50
        assert page.eval_on_selector(".frame:not([hidden]) svg", crossings) == 0


def test_an_anchor_opens_its_row_and_every_link_has_a_target(visit):
    page = visit("#eq-29")
    assert page.locator("#eq-29 .claim.bad math").first.is_visible()
    assert "x = 1/2" in page.inner_text("#eq-29")
    assert 0 <= page.locator("#eq-29").bounding_box()["y"] < page.viewport_size["height"]
    assert page.locator("[data-f]").count() == 0 < page.locator("#eq-29 .proof math").count()
    ids = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
    targets = "all => all.map(e => decodeURIComponent(e.getAttribute('href').slice(1)))"
    assert len(ids) == len(set(ids))
    assert set(page.eval_on_selector_all("a", targets)) <= set(ids)

    page.select_option("[name=mark]", "refuted")
    page.click(".card.bad a[href='#errata:proofs']")  # which the filter hides
    page.click("[id='erratum:eq-29'] h4 a")
    assert "eq-29" in shown(page)
    assert page.input_value("[name=mark]") == ""


def test_errata_keep_misprints_apart_until_they_are_printed(visit):
    page = visit()
    assert shown(page, ".erratum") == ["erratum:theorem-3", "erratum:eq-29"]
    assert page.locator("[id='erratum:eq-29'] .affects").all_inner_texts() == [
        "Printed proofs that pass through it: Lemma 1, Lemma 2, Theorem 3",
        "Checked proofs that use it as corrected: none",
    ]
    assert "the two sides" in page.text_content("[id='erratum:eq-29'] svg.plot")
    assert page.locator("[id='erratum:eq-29'] svg.plot").is_visible()
    page.emulate_media(media="print", color_scheme="dark")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert shown(page, ".erratum")[-1] == "erratum:eq-30"
    assert not page.locator("form").first.is_visible()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_choosing_a_result_shows_all_beneath_it(visit):
    page = visit()
    assert shown(page, ".node.lit") == ["theorem-3", "lemma-2", "lemma-1"]
    assert "Eq. (30)" in page.text_content(".beneath")
    assert "Lemma 1 !1" in page.text_content(".node[data-id=lemma-1] text")
    page.select_option("[name=proof]", "printed")
    assert "Its printed proof rests on 2 entries" in page.text_content(".beneath")
    page.select_option("[name=proof]", "checked")
    page.select_option("[name=chosen]", "lemma-2")
    assert shown(page, ".node.lit") == ["lemma-2", "lemma-1"]
    assert page.locator("[data-proof=checked] .edge.lit").count() == 1
    page.click(".beneath li a")
    page.wait_for_selector("#lemma-1[open]")
    page.select_option("[name=chosen]", "")
    assert (shown(page, ".node.lit"), page.inner_text(".beneath")) == ([], "")


def test_the_keyboard_is_enough(visit):
    page = visit()
    page.keyboard.press("/")
    page.keyboard.type("grow\n")
    assert shown(page) == ["theorem-4"]
    for key in ["Tab"] * 6 + ["Enter"]:  # past the other controls, to the row
        page.keyboard.press(key)
    assert page.locator("#theorem-4 svg.plot").is_visible()
    page.focus(".node[data-id=lemma-1]")
    assert page.get_attribute(".edge.near", "data-user") == "lemma-2"
    page.keyboard.press("Enter")
    page.wait_for_selector("#lemma-1[open]")


# The least contrast of any text with what is behind it, as WCAG defines it.
CONTRAST = """() => {
  const pen = document.createElement('canvas').getContext('2d', {willReadFrequently: true});
  const luminance = (colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(c => (c / 255) ** 2.2);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (e) => {
    const colour = getComputedStyle(e).backgroundColor;
    return colour === 'rgba(0, 0, 0, 0)' ? behind(e.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll('main :is(a, p, dt, small, span)')].map(e => {
    const ratio = luminance(getComputedStyle(e).color) / luminance(behind(e));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_and_can_be_read(visit, scheme):
    page = visit(viewport={"width": 360, "height": 740}, color_scheme=scheme)
    page.eval_on_selector_all("details", "all => all.forEach(e => e.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate(CONTRAST) >= 4.5


def test_it_can_be_read_without_scripts(visit):
    page = visit(java_script_enabled=False)
    page.click("#theorem-3 > summary")
    assert page.locator("#theorem-3 .claim math").first.is_visible()
    assert "x >= 0" in page.inner_text("#theorem-3 .statement")
    assert not page.locator("form").first.is_visible()


def test_a_users_text_stays_text(visit, run):
    formula = Formula(AWKWARD, rf"\text{{{AWKWARD}}} \href{{a}}{{b}} \style{{color:red}}{{c}}")
    statement = Statement(conclusion=formula, conditions=(formula,))
    check = Check(statement, "proved", proof=(Line(0, AWKWARD, formula, AWKWARD, (AWKWARD,)),))
    odd = replace(run["lemma-1"], id=AWKWARD, title=AWKWARD, note=AWKWARD, check=check)
    user = replace(run["lemma-2"], check=replace(check, depends_on=(AWKWARD,)), section=AWKWARD)
    plot = replace(run.profiles["eq-29"], title=AWKWARD, x_label=f"{AWKWARD} $x^$")
    awkward = replace(
        run, outcomes=(odd, user), notes=(AWKWARD,), title=AWKWARD, profiles={AWKWARD: plot}
    )
    page = visit(text=html.report(awkward))
    page.click(".beneath li a")
    page.wait_for_selector(".entry[open]")
    assert page.locator("img, math [href], math [style], h1 b, .title b").count() == 0
    for selector in ("h1", ".notes li", ".entry[open] .title", ".entry[open] .heading"):
        assert page.inner_text(selector) == AWKWARD
    assert f"{AWKWARD} $x^$" in page.text_content(".entry[open] svg.plot")
    assert "<img" in page.text_content(".entry[open] .proof math")
