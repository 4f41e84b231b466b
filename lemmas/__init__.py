"""The appendix of Zinkevich, Weimer, Smola and Li, Parallelized Stochastic Gradient Descent (2010).

Each line is stated as it is printed. `states` gives a result, `step` a numbered equation of its
proof, and `claim` something that the proof says in passing. A line that fails carries an `erratum`
with its repair, and `needs` adds a hypothesis that the paper leaves out.

In a formula, `&` is "and", `|` is "or", `==` is equality and `**` is a power. A declared variable
ranges over all its values. A printed line that starts with ≤ or = is the link from the right-hand
side above it. A Lipschitz constant is any valid one: the paper's least one is among them.
"""
