"""Prove that the formula of a class says the same as a form that was found for it.

Each theorem about classes takes the form as a value, and has `H(h, x) iff form` as a hypothesis.
"""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from workbench import clock
from workbench.checker.arithmetic.polynomials import Ring, whole
from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, require
from workbench.checker.operators import COMPARISONS, CONNECTIVES, MIRRORED, NEGATED
from workbench.checker.rules.induction import system_despite
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Block, Sequent, sequent_of
from workbench.checker.statements import conjuncts, denied, forall, negation
from workbench.checker.steps import Step, checked
from workbench.checker.terms import TRUE, App, Binder, Family, Num, Term, Var, app, is_op, subterms
from workbench.checker.unknowns import is_opaque
from workbench.prover.citing import by_cases, concluded
from workbench.prover.instances import Prover
from workbench.prover.proving import Effort, by, prove
from workbench.prover.reals.linear import linear_attempt, refutation_of
from workbench.reading.conventions import nested

from .flattening import flattened, laws_used
from .laws import Fact, facts_for, ranges
from .procedures.conditions import leaves
from .quantifiers import eliminated, is_over_integers
from .rewrites import leaves_of, plainly, rewritten

_TOTAL = ("+", "*", "neg", "if", "list", "tuple", *COMPARISONS, *CONNECTIVES)
_CASES, _CASES_WITH_FACTS = 30, 300
_MANY_COMPARISONS = 100
_SECONDS_FOR_THE_SOLVER = 2.0


@functools.lru_cache(maxsize=1 << 10)
def _always_has_value(family: Family, term: Term) -> bool:
    with contextlib.suppress(Rejected):
        return bool(prove(forall(family.variables, family.conditions, defined(term)), Effort.QUICK))
    return False


def total(family: Family, term: Term) -> Term:
    """The term with 0 for each function that has no value. A flat formula is right whatever stands there."""
    if defined(term) == TRUE:
        return term
    is_power = is_op(term, "^") and (whole(term.children[1]) or 0) > 0
    if is_power or not isinstance(term, App) or term.op in _TOTAL:
        return nested(term.map(lambda child: total(family, child)))
    is_safe = not term.free.issubset(family.names) or _always_has_value(family, term)
    return term if is_safe else nested(app("if", defined(term), term, 0))


def _total_comparisons(formula: Term) -> Iterator[Term]:
    return (leaf for leaf in leaves_of(formula) if is_op(leaf, *COMPARISONS) and defined(leaf) == TRUE)


def is_slow_to_confirm(family: Family) -> bool:
    """Whether the flat formula has far more comparisons than the typed one, as a sum of kinks does."""
    with contextlib.suppress(Rejected):
        size = len(list(leaves(flattened(family).body)))
        return size > _MANY_COMPARISONS * sum(is_op(node, *COMPARISONS) for node in subterms(family.body))
    return False


def _meaning(comparison: Term) -> tuple[str, Term]:
    """The same for comparisons that differ by moving terms across, or by a constant factor."""
    match comparison:
        case App("==", (App("if", (App() as inner, Num(1), Num(0))), Num(bit))) if inner.op in COMPARISONS:
            op, term = _meaning(inner)
            return op if bit == 1 else NEGATED[op], term
        case App(op, (left, right)):
            ring = Ring(difference := left - right)
            top, bottom = ring.fraction(difference)
            if bottom.is_one() and not top.is_zero():
                lead = top.leading_coefficient()
                return op if lead > 0 else MIRRORED[op], ring.term(top / lead)
    return "", comparison


def _by_algebra(statement: Term) -> Step:
    with contextlib.suppress(Rejected):
        if isinstance(step := linear_attempt(statement, _CASES), Step):
            return step
    with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_THE_SOLVER):
        return by("solver", statement)
    return prove(statement)


def _by_spelling(statement: Term) -> Step:
    """Comparisons on the right are first spelled as on the left, which often leaves nothing to prove."""
    sequent = Sequent.of(statement)
    if not (sequent.variables and is_op(sequent.body, "iff")):
        return _by_algebra(statement)
    left, right = sequent.body.children
    if left == right:
        return plainly(statement)
    own = dict.fromkeys(_total_comparisons(left))
    spellings = {_meaning(atom): atom for atom in own} if len(own) > 1 else {}
    others = (atom for atom in dict.fromkeys(_total_comparisons(right)) if spellings and atom not in own)
    equations = [(atom, spellings[key]) for atom in others if (key := _meaning(atom)) in spellings]
    if not equations:
        return _by_algebra(statement)
    return checked("rewriting", statement, {"equations": equations}, (), _by_spelling)


def _with_values(statement: Term, then: Prover) -> Step:
    """A parameter that a condition fixes gives way to its value."""
    sequent = Sequent.of(statement)
    fixed = [
        part.children
        for part in conjuncts(*sequent.conditions)
        if is_op(part, "==") and isinstance(part.children[0], Var) and not part.children[1].free
        if replaced_in(sequent.body, *part.children) != sequent.body
    ]
    if not fixed:
        return then(statement)
    return checked("rewriting", statement, {"equations": fixed}, (), then)


def _from_facts(statement: Term, facts: Sequence[Fact]) -> Step:
    """With each transcendental term as an unknown, of which only these facts are known."""
    instances = [(fact.claim, values) for fact, values in facts]
    premises = [fact for fact, _ in facts]
    refutation = refutation_of(system_despite(sequent_of(statement), instances), _CASES_WITH_FACTS)
    return by("from_instances", statement, *premises, instances=instances, refutation=refutation)


def _over_integers(sequent: Sequent) -> Iterator[Step]:
    """Equivalences that take each quantifier over the integers out of the body."""
    for part in dict.fromkeys(subterms(sequent.body)):
        if isinstance(part, Binder) and part.free <= set(sequent.names):
            some = replace(part, kind="exists", body=denied(part.body)) if part.kind == "forall" else part
            with contextlib.suppress(Rejected):
                require(is_over_integers(some), "it is another quantifier")
                step = eliminated(sequent, some)
                if some != part:
                    dual = sequent.concluding(app("iff", part, negation(some)))
                    halves = (concluded(dual.assuming(case).statement) for case in (some, denied(some)))
                    yield by_cases(dual.statement, some, *halves)
                yield step


def _in_own_names(family: Family, statement: Term) -> Term:
    """The definition of a built class may call its parameters and coordinates otherwise."""
    sequent, own = Sequent.of(statement), (*family.parameter_names, *family.point_names)
    if len(sequent.names) != len(own) or set(sequent.names) == set(own):
        return statement
    block, values = (
        Block(sequent.variables, (*sequent.conditions, sequent.body)),
        app("tuple", *map(Var, own)),
    )
    domains, (*conditions, body) = block.at(values)
    return forall(zip(own, domains, strict=True), conditions, body)


def confirming(family: Family, more_laws: Iterable[Term] = (), more_facts: Sequence[Fact] = ()) -> Prover:
    """A prover for statements about the family's formula, with the laws by which that was flattened."""
    laws = dict.fromkeys((*laws_used(family), *more_laws))

    def with_laws(statement: Term) -> Step:
        names, nodes = set(Sequent.of(statement).names), set(subterms(statement))
        wanted = [law for law in laws if law.free <= names]
        if not (
            more_facts or (wanted and any(is_opaque(node) or is_op(node, "sqrt", "^") for node in nodes))
        ):
            return _by_spelling(statement)
        facts = [fact for law in wanted for fact in facts_for(law)]
        facts += [fact for fact in more_facts if all(value.free <= names for value in fact[1])]
        with contextlib.suppress(Rejected), clock.attempt(_SECONDS_FOR_THE_SOLVER):
            return _from_facts(statement, [*facts, *ranges(statement, *wanted)])
        instances = [(fact.claim, values) for fact, values in facts]
        return checked("assumed_instances", statement, {"instances": instances}, dict(facts), _by_algebra)

    def by_test_points(statement: Term) -> Step:
        """A quantifier over the integers gives way to its test points first."""
        return rewritten(statement, list(_over_integers(Sequent.of(statement))), with_laws)

    return lambda need: _with_values(_in_own_names(family, need) if laws else need, by_test_points)
