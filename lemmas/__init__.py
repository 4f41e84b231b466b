"""The appendix of Zinkevich, Weimer, Smola and Li, Parallelized Stochastic Gradient Descent (2010).

Each line is stated as it is printed. `states` gives a result, `step` a numbered equation of its
proof, and `claim` something that the proof says in passing. A line that fails carries an `erratum`
with its repair, and `needs` adds a hypothesis that the paper leaves out.

In a formula, `&` is "and", `|` is "or", `==` is equality and `**` is a power. A declared variable
ranges over all its values. A printed line that starts with ≤ or = is the link from the right-hand
side above it. A Lipschitz constant is any valid one: the paper's least one is among them.
"""

REPORT_TITLE = "Parallelized Stochastic Gradient Descent: the appendix"
REPORT_NOTES = [
    "The statements were transcribed from a text extraction of the PDF, not from its pages. Damage "
    "from the extraction, such as a flattened fraction, is not counted as an error.",
    "The transcription and the severity of each erratum are model-labelled. The verdicts are "
    "checked by machine.",
    "A Radon space is read as a Polish space: one that is complete and separable.",
    "These are taken as standing assumptions, and not counted as missing: λ > 0, η > 0, convex "
    "differentiable losses, finite moments, and examples drawn independently.",
]
