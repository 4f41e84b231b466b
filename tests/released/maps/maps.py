from verify import VEC, Fun, Section, dist, lipschitz
paper = Section("1")
with paper.context() as s:
    F, x, y = s.variable("F", Fun(VEC, VEC), lipschitz(1)), s.vector("x"), s.vector("y")
    s.claim("c", dist(F(x), F(y)) <= dist(x, y))
