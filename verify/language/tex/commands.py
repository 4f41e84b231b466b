"""What LaTeX's own commands mean in a formula. Each table has the synonyms of one thing."""

from __future__ import annotations


def _commands(words: str) -> frozenset[str]:
    return frozenset(f"\\{word}" for word in words.split())


def _synonyms(**meanings: str) -> dict[str, str]:
    return {command: meaning for meaning, words in meanings.items() for command in _commands(words)}


GREEK = _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda "
    "mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega ell Gamma "
    "Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varGamma varDelta varTheta varLambda "
    "varPi varSigma varPhi varPsi varOmega"
)
WORDS = _commands("min max log ln exp inf sup arg lim")
# In any font, these letters are one word and no product.
OPERATOR_WORDS = frozenset(("prox", "proj", "argmin", "min", "max", "log", "exp", "dom", "dist"))

_SIGNS = {
    "<=": r"\le \leq \leqslant \leqq ≤",
    ">=": r"\ge \geq \geqslant \geqq ≥",
    "!=": r"\ne \neq ≠",
    "<": r"\lt",
    ">": r"\gt",
    ":=": r"\coloneqq \coloneq \Coloneqq \triangleq \doteq \defeq \eqdef ≔ ≜",
    "=:": r"\eqqcolon \eqcolon",
    "in": r"\in ∈",
    ":": r"\colon \vcentcolon",
    "·": r"\cdot \cdotp \centerdot",
    "×": r"\times",
    "*": r"\ast \star",
    "/": r"\slash",
    "'": r"\prime",
    "⊤": r"\top \intercal",
    "†": r"\dagger \dag",
    "…": r"\dots \ldots \cdots \dotsc \dotsb \hdots \vdots",
    "∀": r"\forall",
    "∃": r"\exists \nexists",
    "∨": r"\lor \vee",
    "⇒": r"\Rightarrow \Longrightarrow \implies ⟹",
    "⇔": r"\Leftrightarrow \Longleftrightarrow \iff \Leftarrow \Longleftarrow \impliedby ⟺ "
    r"\leftrightarrow \leadsto \rightsquigarrow \nRightarrow \xRightarrow",
    "¬": r"\neg \lnot",
    "mod": r"\mod \bmod \pmod",
    "∇": r"\nabla",
    "∑": r"\sum",
    "∏": r"\prod",
    "∞": r"\infty",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "{": r"\{ \lbrace",
    "}": r"\} \rbrace",
    "⟨": r"\langle",
    "⟩": r"\rangle",
    "|": r"\vert",
    "‖": r"\| \Vert \parallel",
    "|(": r"\lvert",
    "|)": r"\rvert",
    "‖(": r"\lVert",
    "‖)": r"\rVert",
    "given": r"\mid",
}
SIGNS = {typed: sign for sign, spellings in _SIGNS.items() for typed in spellings.split()}
RELATIONS = frozenset(("=", "<=", ">=", "!=", "<", ">", ":=", "=:", "in"))
# Each is a link of its chain, though not one that can be checked.
OTHER_RELATIONS = _commands(
    "approx approxeq sim simeq cong equiv propto asymp ll gg lesssim gtrsim lessapprox gtrapprox "
    "prec succ preceq succeq preccurlyeq succcurlyeq subset subseteq supset supseteq ni notin "
    "lneq gneq lneqq gneqq lessgtr "
    "nleq ngeq nless ngtr to rightarrow longrightarrow leftarrow gets mapsto xrightarrow"
)
# Signs that are read as the words they stand for.
SPOKEN = {"\\therefore": "therefore", "\\because": "because"}
PUNCTUATION = (",", ".", ";", ":")
BRACKETS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩"}

ACCENTS = _synonyms(
    bar="bar overline widebar",
    hat="hat widehat",
    tilde="tilde widetilde",
    check="check widecheck",
    dot="dot",
    breve="breve",
    under="underline",
)
FRACTIONS = _commands("frac dfrac tfrac cfrac nicefrac sfrac")
# In an upright font, adjacent letters are one word.
FONTS = _synonyms(
    upright="mathrm mathsf mathtt mathit operatorname",
    bold="mathbf bm boldsymbol pmb mathbold symbf vec",
    script="mathcal mathscr mathfrak",
    board="mathbb mathds mathbbm Bbb",
)
FONT_SWITCHES = _synonyms(upright="rm sf tt it", bold="bf boldmath", script="cal")
# Whether each opens a formula in the text, or closes it.
INLINE = {"\\(": True, "\\)": False, "\\begin{math}": True, "\\end{math}": False}
EMPHASES = _commands("textbf textit textsc emph bf it sc em bfseries itshape scshape")
TEXTS = _commands("text textrm textnormal textit textbf textsf texttt textup textsc emph mbox hbox")
NOTED = _commands("overset stackrel underset")
BRACED = _commands("underbrace overbrace underbracket overbracket")
# Its argument stays as it is.
WRAPPERS = _commands(
    "ensuremath boxed mathrel mathbin mathop mathord mathopen mathclose mathinner mathpunct smash "
    "lefteqn shoveleft shoveright mathclap mathllap mathrlap smashoperator mathnormal hiderel "
    "Aboxed eqalign eqalignno displaylines cancel bcancel xcancel mathlarger mathsmaller"
)
# Left out, with this many arguments.
INVISIBLE = {
    **dict.fromkeys(_commands("tag color vphantom vspace footnote noalign"), 1),
    **dict.fromkeys(_commands("raisetag marginpar mspace stepcounter refstepcounter"), 1),
    **dict.fromkeys(_commands("addtocounter setcounter"), 2),
    "\\displaybreak": 0,
}
# Text in a box, after this many other arguments.
BOXES = {"\\fbox": 0, "\\colorbox": 1, "\\scalebox": 1, "\\resizebox": 2, "\\fcolorbox": 2}
REFERENCES = _commands("ref eqref cref Cref autoref cite citep citet")
SIZES = _commands(
    "left right middle mleft mright big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr "
    "bigm Bigm biggm Biggm"
)
IGNORED = _commands(
    "nonumber notag displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits ! / "
    "allowbreak nobreak relax xspace qedhere qed protect small footnotesize scriptsize tiny "
    "normalsize large negthinspace negmedspace negthickspace mathstrut strut allowdisplaybreaks "
    "begingroup endgroup delimsize footnotemark IEEEnonumber IEEEyesnumber normalfont "
    "blacksquare square Box qedsymbol aligned endaligned split endsplit"
)
# In thin spaces, roughly. From `GAP` on, a space sets two things apart.
SPACES = {
    **dict.fromkeys(_commands(", thinspace"), 1),
    **dict.fromkeys(_commands(": > ; medspace thickspace space") | {"~", "\\ "}, 2),
    **dict.fromkeys(_commands("quad qquad enspace enskip hfill par"), 6),
}
GAP = 4

ARGUMENTS = {
    **dict.fromkeys((*ACCENTS, *FONTS, *BRACED, "\\sqrt"), 1),
    **dict.fromkeys((*FRACTIONS, *NOTED), 2),
}

# With an argument that gives their columns.
WITH_COLUMNS = ("alignat", "xalignat", "IEEEeqnarray", "empheq", "alignedat", "array")
ONE_NUMBER = ("equation", "displaymath", "multline", "dmath")
# These cannot be read as a rule, but must not go unnoticed.
_RARE = ("numcases", "subnumcases", "subeqnarray", "mathpar", "dseries", "xxalignat")
DISPLAYS = (*ONE_NUMBER, "align", "flalign", "gather", "eqnarray", *WITH_COLUMNS[:-2], *_RARE)
# Stands for the display around an inequality that is in no formula, as far as can be seen.
STRAY = "stray"
# Inside a display, these only lay out rows.
LAYOUTS = ("split", "aligned", "gathered", "multlined", "lgathered", *WITH_COLUMNS[-2:])
CASES = ("cases", "dcases")
SYSTEMS = (*LAYOUTS, *CASES)  # as a whole display, these hold formulas
