# The public names. `__init__.py` loads each from here on its first use.
from .api import check as check, claims as claims
from .derive.derivation import Derivation as Derivation
from .derive.lemmas import lemma as lemma
from .derive.run import proves as proves
from .language.paper import Scope as Scope, Section as Section
from .language.properties import (
    cocoercive as cocoercive,
    lipschitz as lipschitz,
    smooth as smooth,
    strongly_convex as strongly_convex,
    strongly_monotone as strongly_monotone,
    weakly_convex as weakly_convex,
)
from .logic.errors import InputError as InputError
from .logic.sorts import (
    BOOL as BOOL,
    REAL as REAL,
    VEC as VEC,
    Dist as Dist,
    Fun as Fun,
    Pair as Pair,
    Set as Set,
    Space as Space,
)
from .logic.symbols import function as function, variables as variables
from .logic.terms import Lam as Lam, Num as Num, Term as Term, Var as Var, conjuncts as conjuncts
from .logic.vocabulary.algorithms import (
    each as each,
    expect as expect,
    expect_given as expect_given,
    greatest as greatest,
    least as least,
    onward as onward,
    prod as prod,
    total as total,
)
from .logic.vocabulary.analysis import (
    bounded as bounded,
    complete as complete,
    converges as converges,
    has_sup as has_sup,
    inf as inf,
    iterate as iterate,
    lim as lim,
    lim_left as lim_left,
    recurse as recurse,
    series as series,
    summation as summation,
    sup as sup,
    tends as tends,
    tends_left as tends_left,
)
from .logic.vocabulary.arithmetic import (
    ZERO as ZERO,
    between as between,
    ceil as ceil,
    dist as dist,
    dot as dot,
    exp as exp,
    integer as integer,
    log as log,
    maximum as maximum,
    minimum as minimum,
    natural as natural,
    norm as norm,
    sqrt as sqrt,
)
from .logic.vocabulary.decisions import (
    all_discrete as all_discrete,
    bellman as bellman,
    best_mean as best_mean,
    discounted_value as discounted_value,
    discrete_actions as discrete_actions,
    expected_reward as expected_reward,
    law_after as law_after,
    optimal_value as optimal_value,
    scatters as scatters,
    solves_bellman as solves_bellman,
    sup_distance as sup_distance,
    within as within,
)
from .logic.vocabulary.draws import drawn as drawn, expected as expected
from .logic.vocabulary.functions import (
    argmin as argmin,
    argmin_on as argmin_on,
    convex as convex,
    convex_set as convex_set,
    differentiable as differentiable,
    grad as grad,
    holder as holder,
    huber as huber,
    integral as integral,
    logistic as logistic,
    minimises as minimises,
    project as project,
    prox as prox,
    squared_hinge as squared_hinge,
    subgrad as subgrad,
)
from .logic.vocabulary.logic import (
    TRUE as TRUE,
    all_of as all_of,
    any_of as any_of,
    exists as exists,
    forall as forall,
    fst as fst,
    implies as implies,
    ite as ite,
    pair as pair,
    snd as snd,
)
from .logic.vocabulary.operators import (
    eigenvalues as eigenvalues,
    monotone as monotone,
    symmetric as symmetric,
)
from .logic.vocabulary.probability import (
    E as E,
    W as W,
    almost_surely as almost_surely,
    average as average,
    bind as bind,
    coupling as coupling,
    deviation as deviation,
    dirac as dirac,
    discrete as discrete,
    finite as finite,
    integrable as integrable,
    mean as mean,
    measurable as measurable,
    mixture as mixture,
    moment as moment,
    product as product,
    push as push,
    sigma as sigma,
    uniform as uniform,
    weights as weights,
)
from .outcomes.results import Outcome as Outcome, Run as Run
from .prove.tactics.general import General as General, use as use
from .runner.figures import (
    Bench as Bench,
    Figure as Figure,
    Plot as Plot,
    Series as Series,
    figure as figure,
    value_of as value_of,
)
