"""Comments, scopes, ids, macros, files and limits."""

import pytest

from verify.language.reader import parse_claims
from verify.language.tex.reading import read_paper
from verify.logic.errors import InputError
from verify.notation.text import claim_text

HEAD = "% verify: real a, b\n"
NOTE = r"""\documentclass{article}
\newtheorem{lem}{Lemma}
\newtheorem{hyp}{Assumption}
\newcommand{\sq}[2][2]{#2^{#1}}
\begin{document}
\[ c = O(1) \]
% verify: real a, b
\begin{hyp}
% verify: assume
\[ a \ge 0 \]
\end{hyp}
\begin{lem}[Squares]\label{lem:sq}
% verify: assume b >= a
$$ \sq a \le \sq b $$
\end{lem}
Inline, $a = b$$b = a$ is not checked.
\begin{proof}
% verify: real c
\begin{align}
  \sq a &\le a b \label{first} \\ % a remark
        &\le \sq{b}
\end{align}
\end{proof}
% verify: skip only a picture
\[ a \to b \]
\begin{equation} 0 \le a \le a + 1 \label{last} \end{equation}
% verify: off
\[ a < a \]
\end{document}
\[ a < a \]
"""


def assumed(entry):
    return claim_text(entry.claim).splitlines()[:-1]


def conclusions(paper):
    return [e.claim and claim_text(e.claim).splitlines()[-1][7:] for e in paper.entries]


def test_a_theorem_is_a_result_and_its_proof_has_the_steps(read):
    result, first, second, *last = read(NOTE).entries
    assert (result.id, result.kind, result.title) == ("lem:sq", "result", "Lemma (Squares)")
    assert (first.id, first.kind, first.result) == ("first", "step", "lem:sq")
    assert [entry.id for entry in last] == ["last.1", "last.2"]
    assert [entry.location.line for entry in (result, first, second)] == [14, 20, 21]
    assert second.typed == r"a b \le \sq{b}"
    assert result.hints == (second.id, "first")
    assert (first.hints, second.hints) == ((), ("first",))


def test_each_display_is_accounted_for(read):
    treatments = [display.treatment for display in read(NOTE).displays]
    assert treatments == ["off", "assumed", "checked", "checked", "skipped", "checked", "off"]


def test_what_a_theorem_assumes_ends_with_its_proof(read):
    result, step, _, after, _ = read(NOTE).entries
    assert assumed(result) == ["real a, b", "assume a >= 0", "assume b >= a"]
    assert assumed(step) == assumed(result)
    assert [len(entry.claim.variables) for entry in (result, step, after)] == [2, 3, 2]
    assert assumed(after) == ["real a", "assume a >= 0"]


def test_a_theorem_with_no_proof_assumes_nothing_for_the_next(read):
    paper = read(
        HEAD
        + r"""\begin{lemma}\label{one}
        % verify: assume a > 0
        \[ a \ge 0 \] \end{lemma} \[ a \ge 1 \]
        \begin{lemma} \[ a \ge 2 \] \end{lemma} \begin{proof} \[ a \ge 3 \] \end{proof}
        \begin{proof}[Proof of Lemma~\ref{one}] \[ a \ge 4 \] \end{proof} \[ a \ge 5 \]"""
    )
    assert [len(entry.claim.assumptions) for entry in paper.entries] == [1, 0, 0, 0, 1, 0]
    assert paper.entries[4].result == "one"


@pytest.mark.parametrize(
    "text",
    [
        r"\newtcbtheorem[x]{box}{Lemma}{}{} \begin{box} ASSUME \end{box} CLAIM",
        r"\proof ASSUME \endproof CLAIM",
        r"\begin{Lemma} ASSUME \end{Lemma} \begin{conjecture} ASSUME \end{conjecture} CLAIM",
        r"\begin{lemma} ASSUME \end{lemma} \begin{proof}[Of \cref{later}] CLAIM \end{proof}",
        r"\begin{lemma} ASSUME \end{lemma} \begin{proof}[Proof of Theorem 1] CLAIM \end{proof}",
        r"\begin{lemma}\label{B} ASSUME \end{lemma} \begin{theorem} \end{theorem}"
        r"\begin{proof}[Using Lemma~\ref{B}] CLAIM \end{proof}",
    ],
)
def test_an_assumption_does_not_outlast_its_place(read, text):
    text = text.replace("ASSUME", "% verify: assume a > 1\n").replace("CLAIM", r"\[ a > 0 \]")
    (entry,) = read(HEAD + text).entries
    assert entry.claim.assumptions == ()


@pytest.mark.parametrize(
    "opening",
    [
        r"\subsection{Proof of Theorem~\ref{A}} \begin{proof}",
        r"\section{Proof of \cref{A}} \begin{proof}",
        r"\main* \begin{proof}",
        r"\begin{proof}{Theorem~\ref{A}}",
        r"\begin{proof} (of Theorem \ref{A})",
        r"\begin{proof} \textbf{of Theorem \ref{A}.}",
        r"\begin{proof}[Proof of \eqref{bound}]",
    ],
)
def test_a_proof_has_the_assumptions_of_the_theorem_that_it_names(read, opening):
    theorem, step = read(
        HEAD
        + r"""\begin{restatable}{theorem}{main}\label{A}
        % verify: assume a > 0
        \[ a \ge 0 \label{bound} \] \end{restatable} \begin{lemma}
        % verify: assume b > 0
        \end{lemma}"""
        + rf"{opening} \[ a \ge b \] \end{{proof}}"
    ).entries
    assert (step.claim.assumptions, step.result) == (theorem.claim.assumptions, "bound")


@pytest.mark.parametrize(
    ("text", "assumed"),
    [
        (r"\section{PROOF} CLAIM \subsection{Step 2} CLAIM \section{More} CLAIM", [1, 1, 0]),
        (r"\paragraph{PROOF.} CLAIM \paragraph{Discussion} CLAIM", [1, 0]),
        (r"\paragraph{PROOF} CLAIM \hfill$\square$ CLAIM \begin{lemma} \end{lemma}", [1, 0]),
        (r"\section{PROOF} CLAIM \begin{remark} \end{remark} CLAIM", [1, 1]),
        (r"\section{PROOF} CLAIM \subsection{Proof of \ref{other}} CLAIM", [1, 0]),
        (r"\section{PROOF} \begin{lemma} CLAIM \end{lemma}", [0]),
        (r"\section{PROOF} CLAIM \begin{proof} CLAIM \end{proof} CLAIM", [0, 1, 0]),
    ],
)
def test_the_text_below_a_heading_is_its_proof_unless_it_has_environments(read, text, assumed):
    text = text.replace("PROOF", r"Proof of Lemma~\ref{A}").replace("CLAIM", r"Now \[ a > 0 \] so")
    lemma = "\\begin{lemma}\\label{A}\n% verify: assume a > 1\n\\end{lemma}"
    assert [len(e.claim.assumptions) for e in read(HEAD + lemma + text).entries] == assumed


@pytest.mark.parametrize(
    ("text", "assumed"),
    [
        (r"\textbf{Proof of Lemma~\ref{A}.} \begin{proof} CLAIM \end{proof} CLAIM", ["a", ""]),
        (r"\noindent{\bf Proof of Lemma~\ref{A}:} CLAIM $\square$ CLAIM", ["a", ""]),
        (r"\emph{Proof.} CLAIM \qed CLAIM", ["b", ""]),
        (r"\paragraph{Proof.} CLAIM \qed CLAIM", ["b", ""]),
        (r"\textit{Proof.} \begin{proof} CLAIM \end{proof}", ["b"]),
        (r"\textbf{Proof.} CLAIM \section{More} CLAIM", [None, ""]),
        (r"\textbf{Proof.} CLAIM \begin{lemma} CLAIM \end{lemma}", [None, ""]),
        (r"\textbf{Proof.} CLAIM \qed \textbf{Proof.} CLAIM \qed", ["b", ""]),
        (r"\textbf{Proof of \ref{A}.} CLAIM \qed \begin{proof} CLAIM \end{proof}", ["a", ""]),
        (r"\textbf{Proof.} CLAIM \textbf{Proof.} CLAIM \qed", [None, ""]),
        (r"\textbf{Proof.} CLAIM \begin{remark} \qed \end{remark}", [None]),
        (r"\section{Proof of \ref{A}} \begin{remark} \qed \end{remark} CLAIM", ["a"]),
        (r"\textbf{Proofs} are below. CLAIM", [""]),
        (r"\section{Proof of \ref{A}} \emph{Proof.} CLAIM", ["a"]),
        (r"\begin{proof}[Proof of Lemma 1] CLAIM \end{proof} CLAIM", [None, ""]),
        (r"\begin{proof}[Proof of Lem.~A.1] CLAIM \end{proof}", [None]),
        (r"\subsection{Proof of Lemma 1} \begin{proof} CLAIM \end{proof}", [None]),
        (r"\begin{proof}[Proof of the lemma] CLAIM \end{proof}", ["b"]),
        (r"\section{More} \begin{proof}[Proof of the lemma] CLAIM \end{proof}", [None]),
        (r"\begin{theorem} \end{theorem} \begin{proof}[Theorem 1] CLAIM \end{proof}", [""]),
        (r"\section{Proofs of Lemma~\ref{A} and Lemma~\ref{B}} CLAIM", [None]),
        (r"\begin{proof}[Proof of \cref{A,B}] CLAIM \end{proof}", [None]),
        (r"\section{Proof of Lemma~\ref{A} from Lemma~\ref{B}} CLAIM", ["a"]),
    ],
)
def test_a_proof_never_gets_the_assumptions_of_another_lemma(read, text, assumed):
    lemma = "\\begin{{lemma}}\\label{{{}}}\n% verify: assume {} > 1\n\\end{{lemma}}"
    lemmas = lemma.format("A", "a") + lemma.format("B", "b")
    entries = read(HEAD + lemmas + text.replace("CLAIM", r"Now \[ a > b \] so")).entries
    found = [e.claim and "".join(repr(a.args[0]) for a in e.claim.assumptions) for e in entries]
    assert found == assumed


def test_an_inequality_in_an_unknown_display_is_not_passed_over(read):
    inline = r"$a \le b$, \(a \le b\), \ensuremath{a \le b} and a ≤ b."
    inline += r"\begin{tabular}{>{$}l<{$}} a \le b \end{tabular}"
    (entry,) = read(HEAD + inline + r"\begin{mine} a \le b \end{mine}").entries
    assert "no display that verify knows" in entry.fault.cause


def test_a_comment_in_a_package_counts(read, write):
    write("mine.sty", "% verify: real a\n% verify: assume a > 0")
    assert len(read(r"\usepackage{mine} \[ a \ge 0 \]").entries[0].claim.assumptions) == 1


@pytest.mark.parametrize(("script", "is_read"), [("_1", False), ("_{#1}", True), ("", True)])
def test_a_norm_that_cannot_be_followed_is_not_taken_for_the_usual_one(read, script, is_read):
    macro = rf"\NewDocumentCommand\norm{{o m}}{{\|#2\|{script}}}"
    (entry,) = read(macro + "% verify: vector x\n\\[ \\norm{x} \\ge 0 \\]").entries
    assert (entry.claim is not None) == is_read


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("let y = x/2", "forall vector x', y': norm(y') <= norm(x')"),
        ("vector y\n% verify: assume norm(x) <= 1", "forall vector x', y': norm(y') <= norm(x')"),
        ("vector y\n% verify: assume y == x/2", None),
    ],
)
def test_a_quantifier_over_declared_vectors_is_never_dropped(read, line, meant):
    display = r"\[ \|y\| \le \|x\| \quad \forall x, y \in \mathbb{R}^d \]"
    (entry,) = read(f"% verify: vector x\n% verify: {line}\n{display}").entries
    assert (entry.claim and repr(entry.claim.conclusion)) == meant


@pytest.mark.parametrize(
    ("assumed", "printed", "is_read"),
    [
        ("0 < a <= 1", r"\text{for all } a > 0", False),
        ("0 < a <= 1", r"\text{if } a > 0", True),
        ("0 < a <= 1", r"\forall a \in (0, 1]", True),
        ("0 < a <= 1", r"\forall a \in [0, 1]", False),
        ("0 < a < 1", r"\forall a \in (0, 1]", False),
        ("0 < a <= 1", r"\text{for } a < 1/2", True),
        ("0 < a <= 1/b", r"\forall a \le 1/b", True),
        ("0 < a <= 1/b", r"\forall a \le 2/b", False),
        ("0 < a <= 1/T", r"\forall a > 0", False),
        ("0 < a <= 1/norm(x)", r"\forall a > 0", False),
        ("a >= 5", r"\forall a \le 10", False),
        ("1 <= t <= T", r"\forall t \le T", True),
        ("2 <= t <= T", r"\forall t \le T", False),
        ("a == 1/b", r"\forall a > 0", False),
        ("0 <= t <= T - 1", r"\forall t \ge 0", True),
        ("0 <= t <= T - 1", r"\forall T \ge 1", True),
        ("0 <= t <= T - 1", r"\text{for } 0 \le t < T", True),
        ("0 <= t < T", r"t = 0, \dots, T - 1", True),
        ("0 <= t < T", r"t = 0, \dots, T", False),
        ("T >= 5", r"\forall T \ge 1", False),
        ("x in C", r"\forall x \in C", True),
        ("x in D", r"\forall x \in C", False),
        ("norm(x) <= 1", r"\forall x \in C", False),
    ],
)
def test_a_printed_range_is_never_cut_to_what_is_assumed(read, assumed, printed, is_read):
    lines = ["integer t, T", "vector x", "set C: convex", "set D: convex", f"assume {assumed}"]
    comments = "".join(f"% verify: {line}\n" for line in (*lines, "let u = (a + t + T)*norm(x)"))
    (entry,) = read(rf"{HEAD}{comments}\[ u \le a + t + T, \quad {printed} \]").entries
    assert entry.fault is None if is_read else "may be meant whole" in entry.fault.cause


@pytest.mark.parametrize("ranging", ["x", "y", "x, z"])
def test_a_second_name_follows_the_variable_that_is_quantified(read, ranging):
    display = rf"\[ \|y\| = \|x\| \quad \forall {ranging} \in \mathbb{{R}}^n \]"
    (entry,) = read(f"% verify: vector x\n% verify: let y = x\n{display}").entries
    meant = None if "z" in ranging else "norm(x) == norm(x)"
    assert (entry.claim and repr(entry.claim.conclusion)) == meant


def test_two_links_cannot_fill_one_hole(read):
    first, second = read(HEAD + "% verify: let K = ?k\n" + r"\[ 2 \ge K \ge 3 \]").entries
    assert first.claim and "the link in line 3 fills ?k" in second.fault.cause


def test_an_id_does_not_change_when_lines_are_added_elsewhere(read):
    before = {entry.id for entry in read(NOTE).entries}
    more = NOTE.replace("% verify: real c\n", "% verify: real c\nNote:\n\\[ c^2 \\ge 0 \\]\n")
    assert before < {entry.id for entry in read(more).entries}


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
        lambda text: text.replace("\n", " \t\n").replace("% verify", "  %verify"),
        lambda text: text.replace("a b", "a\N{ZERO WIDTH SPACE}\N{THIN SPACE}b"),
        lambda text: text.replace("% a remark", r"% = \end{align} $$ {"),
    ],
)
def test_the_way_in_which_a_file_is_saved_changes_nothing(read, tmp_path, change):
    def said(paper):
        return [(e.id, e.location.line, claim_text(e.claim)) for e in paper.entries]

    (file := tmp_path / "saved.tex").write_bytes(change(NOTE).encode())
    assert said(read_paper(file)) == said(read(NOTE))


def test_prose_in_an_older_encoding_changes_nothing(tmp_path):
    (file := tmp_path / "old.tex").write_bytes(NOTE.replace("Inline", "Lévy").encode("latin-1"))
    assert len(read_paper(file).entries) == 5


@pytest.mark.parametrize(
    ("definitions", "display", "meant"),
    [
        (r"\def\p#1;#2.{(#1+#2)}", r"\[ \p a;b. = 1 \]", "a + b == 1"),
        (r"\def\ab{ab}", r"\[ \frac\ab2 = 1 \]", "a*b/2 == 1"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", r"\be a = 1 \ee", "a == 1"),
        (r"\newcommand\eq[1]{\[#1\]}", r"\eq{a = 1}", "a == 1"),
        (r"\newenvironment{e}{\[}{\]}", r"\begin{e} a = 1 \end{e}", "a == 1"),
        (
            r"\DeclarePairedDelimiter\size\lvert\rvert",
            r"\[ \size*{a} = \size[\big]b \]",
            "abs(a) == abs(b)",
        ),
        (r"\DeclareMathOperator*{\top}{max}", r"\[ \top(a, b) = 1 \]", "max(a, b) == 1"),
        (r"\NewDocumentCommand\p{O{a} m}{#1+#2}", r"\[ \p b = \p[1]2 \]", "a + b == 1 + 2"),
        (r"\let\old\le \renewcommand\le{\old}", r"\[ a \le 1 \]", "a <= 1"),
        (r"\def\c{a}\providecommand\c{b}", r"{\def\c{b}} \[ \c = 1 \]", "a == 1"),
        (r"\def\({\left(}\def\){\right)}", r"\[ \(a + b\)^2 = 1 \]", "(a + b)^2 == 1"),
        (r"\def\u{a}\edef\c{\u}\def\u{b}", r"\[ \c = 1 \]", None),
        (r"\NewDocumentEnvironment{e}{}{\[}{\]}", r"\begin{e} a = 1 \end{e}", "a == 1"),
        (r"\def\c{a}", r"{\global\long\def\c{b}} \[ \c = 1 \]", "b == 1"),
        (r"\def\c{a}\def\c@x{b}", r"\[ \c = 1 \]", "a == 1"),
        (r"\newif\iflong\longtrue\iflong\def\c{a}\else\def\c{b}\fi", r"\[ \c = 1 \]", "a == 1"),
        (r"\ifnum1=1\def\c{a}\else\def\c{b}\fi", r"\[ \c = 1 \]", None),
        (r"\def\c{a}\ifthenelse{x}{\def\c{b}}{}", r"\[ \c = 1 \]", None),
        ("", r"\iffalse \[ b = 1 \] \else \[ a = 1 \] \fi", "a == 1"),
        ("", r"\begin{comment} \[ b = 1 \] \end{comment} \verb|$$| \[ a = 1 \]", "a == 1"),
        (
            r"\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}"
            r"\def\one#1{\expandafter\def\csname v#1\endcsname{\mathbf{#1}}}\each ab\each",
            r"\[ \va = \vb \]",
            "a == b",
        ),
    ],
)
def test_macros_mean_what_tex_makes_of_them(read, definitions, display, meant):
    paper = read(f"\\documentclass{{a}}{definitions}\\begin{{document}}\n{HEAD}{display}")
    assert conclusions(paper) == [meant]


def test_a_link_in_a_macro_or_an_input_has_its_own_place(read, write):
    write("style.sty", r"\newcommand{\eq}[1]{\begin{align}#1\end{align}}")
    write("parts/one.tex", "text\n\\eq{a\n &= b}")
    (entry,) = read("\\usepackage{amsmath,style}\n" + HEAD + r"\input{parts/one}").entries
    assert str(entry.location) == "parts/one.tex:3:3"


def test_an_erratum_is_about_the_last_link_above_it(read):
    paper = read(
        HEAD
        + r"""\begin{lemma}
        % verify: assume a > 0
        \[ 0 < a < 1/2a \] \end{lemma}
        % verify: erratum "The bracket is lost."
        % verify:     repair a < 2*a"""
    )
    first, last = paper.entries
    assert first.erratum is None
    assert last.erratum.fails_as == "unreadable"
    assert last.erratum.repair.assumptions == first.claim.assumptions


def test_an_assumed_display_is_its_line_of_a_claims_file(read):
    setting = "integer T\nvector x[k] for k in 0..T\nfunction f: convex\ninteger k\n"
    paper = read(
        "".join(f"% verify: {line}\n" for line in setting.splitlines())
        + r"""% verify: assume for k in 0..T-1
        \[ x_{k+1} = x_k/2, \quad k = 0, 1, \dots \]
        % verify: assume for all vector u
        \[ f(u) \ge 0 \]
        \[ f(x_T) \ge 0 \]"""
    )
    lines = "assume x[k'+1] == x[k']/2 for k' in 0..T-1\nassume f(u) >= 0 for all vector u\n"
    (wanted,) = parse_claims(f"{setting}{lines}claim c: f(x[T]) >= 0")
    assert claim_text(paper.entries[0].claim) == claim_text(wanted.claim)


DOUBLING = "".join(
    rf"\def\{b}{{\{a}\{a}}}"
    for a, b in zip("ABCDEFGHIJKLMNOPQRSTUVWXY", "BCDEFGHIJKLMNOPQRSTUVWXYZ", strict=True)
)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (r"\def\me{a \me} \[ \me = 1 \]", "2:19", r"\me calls itself"),
        (r"\def\me#1{\me{#1#1}} \me a", "2:22", "at most 1,000,000 tokens"),
        pytest.param(DOUBLING + r"\Z", "2:301", "at most 1,000,000", marks=pytest.mark.slow),
        (r"\input{paper}", "2:1", "inputs itself"),
        (r"\input{absent}", "2:1", "there is no file absent"),
        (r"\input{../secret}", "2:1", "outside the paper's folder"),
        (r"\usepackage{../secret}", "2:1", "outside the paper's folder"),
        (r"\[ a = b", "2:1", "never closed"),
        ("  % verify: real 3", "2:18", "unexpected"),
        ("%% verify: assume a > 0", "2:1", "write one %"),
        (
            "\\begin{lemma}\n% verify: assume\n\\end{lemma} \\[ a < 0 \\]",
            "3:11",
            "no display comes",
        ),
        ("\\[ a = b \\] % verify: skip\n\\[ a < b \\]", "2:23", "before it or the next"),
        ("% verify: assume\n\\[ a > 0 \\quad \\text{(in case B)} \\]", "3:16", "may limit"),
        ("% verify: assume", "2:11", "no display comes next"),
        ("% verify: assume\n\\[ a > 1/2b \\]", "3:10", "assumed display cannot be read"),
        ("% verify: assume for k in 0..N\n\\[ a > k \\]", "2:30", "unknown name N"),
        ("\\[ a\n% verify: skip\n= b \\]", "3:11", "inside a display"),
        ("% verify: off\n\\[ a = b \\]", "1:1", "no display is checked"),
    ],
)
def test_bad_input_is_refused_at_its_place(read, text, place, cause):
    with pytest.raises(InputError) as refusal:
        read(HEAD + text)
    assert cause in refusal.value.cause
    assert str(refusal.value.location) == f"paper.tex:{place}"


def test_a_link_to_a_file_outside_the_folder_is_not_followed(write, tmp_path):
    paper = write("paper/main.tex", HEAD + r"\input{part}")
    (tmp_path / "paper/part.tex").symlink_to(write("secret.tex", r"\[ a = b \]").resolve())
    with pytest.raises(InputError, match="outside the paper's folder"):
        read_paper(paper)


@pytest.mark.parametrize("opening", ["(", "{", r"\sqrt", r"\frac1", "a^{", "|", r"\bar"])
def test_deep_nesting_is_unreadable_and_no_crash(write, opening):
    from verify.runner.loading import load

    closing = {"(": ")", "{": "}", "a^{": "}", "|": "|"}.get(opening, "")
    paper = load([write("deep.tex", HEAD + rf"\[ 0 < {opening * 300} a {closing * 300} \]")])
    assert all(entry.fault for entry in paper.entries.values())


@pytest.mark.parametrize(
    "definition",
    [
        r"\newenvironment{eq}{\equation\aligned}{\endaligned\endequation}",
        r"\NewEnviron{eq}{\begin{equation}\begin{split}\BODY\end{split}\end{equation}}",
    ],
)
def test_an_environment_that_wraps_a_display_is_checked(read, definition):
    paper = read(definition + "\n% verify: real a\n" + r"\begin{eq} a &\le 1 \\ &< 2 \end{eq}")
    assert [entry.fault for entry in paper.entries] == [None, None]


def test_the_typed_text_is_whole_and_has_no_comment(read):
    display = "\\begin{equation} a \\le 1 % private\n\\text{ and } a \\ge 0 \\end{equation}"
    paper = read("% verify: real a\n" + display)
    assert paper.displays[0].typed == display.replace(" % private", "")
    assert [entry.typed for entry in paper.entries] == [r"a \le 1", r"a \ge 0"]


def test_an_input_is_also_looked_for_beside_the_file_that_names_it(read, tmp_path):
    (tmp_path / "part").mkdir()
    (tmp_path / "part/outer.tex").write_text(r"\subfile{inner}")
    (tmp_path / "part/inner.tex").write_text(r"\[ a \le 1 \]")
    assert len(read("% verify: real a\n\\subfile{part/outer}").entries) == 1


def test_a_row_of_too_many_parts_is_refused(read):
    with pytest.raises(InputError, match="at most 200 gaps"):
        read("% verify: real a\n\\[" + r",\quad ".join([r"a \le 1"] * 201) + r"\]")
