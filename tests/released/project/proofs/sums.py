from verify import Derivation, proves
from verify.theory import sums


@proves("lemma-2")
def squares(p: Derivation) -> None:
    n, x = p.names("n x")
    p.qed([sums.nonnegative])
