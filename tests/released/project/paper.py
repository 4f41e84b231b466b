from verify import Section, summation

paper = Section("A", "Sums")

with paper.lemma(1, "The first squares") as lemma:
    n = lemma.integer("n")
    lemma.assume(n >= 0)
    lemma.states(None, summation(1, n, lambda k: k**2) == n * (n + 1) * (2 * n + 1) / 6)

with paper.lemma(2, "Squares add up to no less than nothing") as lemma:
    n, x = lemma.integer("n"), lemma.real("x")
    lemma.assume(n >= 0)
    lemma.states(None, summation(1, n, lambda k: (x - k) ** 2) >= 0)
    lemma.step(3, x**2 >= x, "A leap").erratum("It fails near 1/2.", repair=x**2 >= x - 1)
