"""What an answer asserts. A derivation must conclude exactly these statements.

Some say what must have a value, so that no question is both settled and `undefined`.
"""

import functools

from .definedness import Integers, classes_defined, defined, over_scope, parts_read
from .errors import Rejected, require
from .operators import QUANTIFIERS
from .sorts import has_query, is_query, sort_of
from .statements import all_of, conjuncts, implication, negation
from .terms import OO, TRUE, App, Binder, Call, Family, Term, app
from .theory import library


def presupposed(term: Term, integers: Integers = frozenset(), *, generic: bool) -> Term:
    """What the queries in a term need of their arguments, and no rule asks for."""
    parts = parts_read(term, integers, functools.partial(presupposed, generic=generic))
    if not isinstance(term, Call):
        return all_of(parts)
    numbers = (defined(part, integers) for part in term.children if sort_of(part) == "number")
    return all_of([*parts, *numbers, library().presupposed(term, generic)])


def _queries_defined(term: Term, integers: Integers) -> Term:
    parts = list(parts_read(term, integers, _queries_defined))
    if isinstance(term, Call) and is_query(term) and not library().is_total(term):
        parts.append(app("iff", term, term) if sort_of(term) == "truth" else app("<=", term, OO))
    return all_of(parts)


def _valued(term: Term, integers: Integers) -> Term:
    return all_of([defined(term, integers), _queries_defined(term, integers)])


def passed_over(term: Term, outcome: bool | None, integers: Integers = frozenset()) -> Term:
    """That a term has a value wherever it is read, as far as a derivation of its outcome leaves that open.

    The rules never give a comparison with no value an outcome. But they settle `A or B` by B alone, and
    `exists` by one point. An outcome of None stands for either one, or for any number.
    """
    match term:
        case App("not", (inner,)):
            return passed_over(inner, None if outcome is None else not outcome, integers)
        case App("implies", (condition, conclusion)):
            return passed_over(App("or", (negation(condition), conclusion)), outcome, integers)
        case App("and" | "or" as op, args) if outcome == (op == "and"):
            return all_of(passed_over(arg, outcome, integers) for arg in args)
        case App("and" | "or" as op, (*first, last)):
            before = all_of(map(negation, first) if op == "or" else first)
            rest = passed_over(last, outcome, integers)
            return all_of([_valued(before, integers), implication(before, rest)])
        case Binder(kind) if kind in QUANTIFIERS and outcome != (kind == "forall"):
            return _valued(term, integers)
        case Binder(kind, _, _, body):

            def of_part(part: Term, known: Integers) -> Term:
                is_body = part is body and kind != "least" and part not in term.children[:-1]
                return passed_over(part, outcome, known) if is_body else _valued(part, known)

            return all_of(over_scope(term, integers, of_part))
        case Family():
            return TRUE  # an answer asserts `classes_defined` apart
    return all_of(parts_read(term, integers, lambda part, known: passed_over(part, None, known)))


def equation(term: Term, value: Term) -> Term:
    return app("iff" if sort_of(term) == "truth" else "==", term, value)


def asserted(
    question: Term,
    status: str,
    value: Term | None = None,
    lower: Term | None = None,
    upper: Term | None = None,
) -> list[Term]:
    """The statements behind an answer to a question that has been read."""
    given = [part for part in (value, lower, upper) if part is not None]
    require(all(part.free <= question.free for part in given), "the answer has a variable of its own")
    require(not any(map(has_query, given)), "the answer still holds a query")
    closure = library().closure
    match status, sort_of(question), value, lower, upper:
        case "proved", "truth", None, None, None:
            statements = [closure(question)]
        case "refuted", "truth", None, None, None:
            statements = [negation(closure(question))]
        case "exact", "truth" | "number", Term() as exact, None, None:
            statements = [closure(equation(question, exact), question)]
        case "bounded", "number", None, Term() as low, Term() as high:
            statements = [
                closure(app(op, question, end), question) for op, end in ((">=", low), ("<=", high))
            ]
        case "undefined", _, None, None, None:
            return [app("undefined", for_all_values(question))]
        case _:
            raise Rejected(f"an answer with the status {status!r} and these fields establishes nothing")
    return [fact for fact in (*statements, classes_defined(for_all_values(question))) if fact != TRUE]


def definedness(question: Term, status: str) -> list[Term]:
    """What an answer asserts besides: that the question has a value wherever it is read, left to right."""
    if status == "undefined":
        return []
    is_verdict = status in ("proved", "refuted")
    statement = library().closure(question if is_verdict else equation(question, question), question)
    needed = passed_over(statement, status != "refuted")
    given = presupposed(statement, generic=is_query(question))
    return [part for part in conjuncts(given, needed) if part != TRUE]


def for_all_values(question: Term) -> Term:
    """A closed statement that is defined exactly when the question is, for all values of its variables."""
    statement = question if sort_of(question) == "truth" else equation(question, question)
    return library().closure(statement, question)
