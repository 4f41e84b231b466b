"""Check the lemmas of a paper by exact proof, exact counterexample or property test.

Everything that a lemma module needs is imported from here. A name is loaded on its first use,
because the pytest plugin imports this package in runs that have nothing to do with it.
"""

import lazy_loader

from verify import display

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

display.VIEWS.update(
    term_text="verify.notation.text:text",
    term_latex="verify.notation.latex:latex",
    claim_text="verify.notation.text:claim_text",
    claim_latex="verify.notation.latex:claim_latex",
    outcome_text="verify.outcomes.wording:in_brief",
    outcome_markdown="verify.report.markdown:notebook",
)
