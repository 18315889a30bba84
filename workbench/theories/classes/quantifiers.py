"""The proof that a quantifier over the integers says the same as its cases at a few test points."""

import contextlib
from collections.abc import Iterator, Sequence

from workbench.checker.definedness import defined
from workbench.checker.errors import Rejected, Undecided
from workbench.checker.rules.logic import replaced_in
from workbench.checker.sequents import Sequent
from workbench.checker.sorts import sort_of
from workbench.checker.statements import all_of, any_of, denied, negation
from workbench.checker.steps import Step, checked
from workbench.checker.terms import INTEGERS, NATURALS, REALS, TRUE, Binder, Term, Var, app, substitute
from workbench.prover.citing import by_cases, by_instance, concluded
from workbench.prover.proving import by, prove

from .flattening import flat, test_points, within
from .lifting import are_linear
from .periods import shifted, waves_in
from .rewrites import rewritten

Case = tuple[Term, Term]  # the body at a test point, and that point


def is_over_integers(term: Term) -> bool:
    is_quantifier = (
        isinstance(term, Binder) and term.kind in ("exists", "forall") and len(term.variables) == 1
    )
    return is_quantifier and term.children[0] in (INTEGERS, NATURALS)


def _over_the_reals(statement: Term) -> Step:
    sequent = Sequent.of(statement)
    general = Sequent(tuple((name, REALS) for name in sequent.names), sequent.conditions, sequent.body)
    general = general.assuming(*(within(Var(name), over) for name, over in sequent.variables))
    return by_instance(statement, prove(general.statement), list(map(Var, sequent.names)))


def _counted_from(wide: Sequent, k: Term, guards: Sequence[Term]) -> Step:
    """Each floor is counted from k, so that the integers which a solver must try are few."""
    if guards:
        halves = (
            _counted_from(wide.assuming(case), k, guards[1:]) for case in (guards[0], denied(guards[0]))
        )
        return by_cases(wide.statement, guards[0], *halves)
    shifts = []
    for floor in dict.fromkeys(wave for wave in waves_in(wide.body) if wave.op == "floor"):
        with contextlib.suppress(Rejected):
            shifts += [shifted(wide, floor, floor.args[0] - k, k)] if k.free.isdisjoint(floor.free) else []
    return rewritten(wide.statement, shifts, _over_the_reals)


def _no_witness(need: Term, context: Sequent, plain: Term) -> Step:
    if (sequent := Sequent.of(need)).names == context.names:
        return checked("parts", need, {}, (), lambda part: _no_witness(part, context, plain))
    failures = [denied(part) for part in sequent.conditions if sequent.names[-1] in part.free]
    wide = Sequent(sequent.variables, context.conditions, any_of([*failures, sequent.body, plain]))
    guards = list(dict.fromkeys(guard for guard in map(defined, waves_in(plain)) if guard != TRUE))
    lemma = _counted_from(wide, Var(wide.names[-1]), guards)
    return by(
        "cut", need, by_instance(sequent.under(wide.body), lemma, [*map(Var, wide.names)]), lemmas=[wide.body]
    )


def _by_test_points(sequent: Sequent, context: Sequent, cases: Sequence[Case]) -> Step:
    quantified, plain = sequent.body.children
    if isinstance(quantified, Binder) and quantified.kind == "forall":  # a witness is a counterexample
        quantified, plain = negation(quantified), negation(plain)
    if not cases:
        return concluded(sequent.statement, _no_witness(sequent.under(negation(quantified)), context, plain))
    (case, at), *others = cases
    inside = sequent.assuming(case)
    some = concluded(inside.statement, by("example", inside.under(quantified), values=[at]))
    return by_cases(
        sequent.statement, case, some, _by_test_points(sequent.assuming(denied(case)), context, others)
    )


def _products(term: Term, names: frozenset[str]) -> Iterator[Term]:
    """The largest nonlinear terms in these variables alone."""
    if sort_of(term) == "number" and term.free <= names and defined(term) == TRUE:
        yield from [term] * (bool(term.free) and not are_linear([term]))
    else:
        yield from (product for child in term.children for product in _products(child, names))


def eliminated(context: Sequent, statement: Term) -> Step:
    """That a quantifier over the integers need only look at some test points. A solver finds no k."""
    general, values = Sequent(context.variables), dict[str, Term]()
    for product in dict.fromkeys(_products(statement, statement.free)):
        general, name = general.declaring("t")
        statement, values[name.name] = replaced_in(statement, product, name), product
    if not isinstance(statement, Binder):
        raise Undecided("there is no quantifier")
    variables = tuple(declared for declared in general.variables if declared[0] in statement.free)
    general = Sequent(variables, tuple(part for part in context.conditions if part.free <= statement.free))
    ((k, domain),) = statement.variables
    signed = (lambda part: part) if statement.kind == "exists" else negation
    body = all_of([within(Var(k), domain), *statement.conditions, signed(statement.body)])
    if (tests := test_points(flat(body, frozenset(), statement.free), k, whole=True)) is None:
        raise Undecided("the quantifier is not linear")
    cases = [(all_of([guard, substitute(body, {k: at})]), at) for guard, at in tests]
    equivalence = app("iff", statement, signed(any_of(case for case, _ in cases)))
    step = _by_test_points(general.concluding(equivalence), general, cases)
    at = [values.get(name, Var(name)) for name in general.names]
    return by_instance(context.under(substitute(equivalence, values)), step, at)
