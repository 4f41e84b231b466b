"""General lemmas, each derived once from the cited facts. None of this is trusted.

`python -m verify.theory` compiles their statements and proofs into `verify/store/library/`.
"""

# A topic may use those before it.
TOPICS = (
    "logic",
    "reals",
    "exponentials",
    "powers",
    "sums",
    "convexity",
    "gradients",
    "gradient_steps",
    "integrals",
    "suprema",
    "limits",
    "left_limits",
    "series",
    "summability",
    "integrability",
    "pairs",
    "expectation",
    "weighting",
    "almost_sure",
    "images",
    "wasserstein",
    "moments",
    "second_order",
    "averages",
    "chains",
    "boundedness",
    "markov",
    "discounting",
    "decisions",
    "noise",
    "draws",
    "hindsight",
)
