"""What an answer asserts. A derivation must conclude exactly these statements."""

from .definedness import classes_defined
from .errors import Rejected, require
from .one_status import passed_over, presupposed
from .sorts import has_query, is_query, sort_of
from .statements import all_of, conjuncts, negation
from .terms import TRUE, Term, app
from .theory import library


def closure(statement: Term, question: Term | None = None) -> Term:
    return library().closure(statement, question)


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
    return [
        fact for fact in (*statements, all_of([classes_defined(for_all_values(question))])) if fact != TRUE
    ]


def definedness(question: Term, status: str) -> list[Term]:
    """What an answer asserts besides: that the question has a value wherever it is read, left to right."""
    if status == "undefined":
        return []
    if status in ("proved", "refuted"):
        needed = passed_over(statement := closure(question), status == "proved")
    else:
        needed = passed_over(statement := closure(equation(question, question), question), True)
    given = presupposed(statement, generic=is_query(question))
    return [part for part in conjuncts(given, needed) if part != TRUE]


def for_all_values(question: Term) -> Term:
    """A closed statement that is defined exactly when the question is, for all values of its variables."""
    return (
        closure(question) if sort_of(question) == "truth" else closure(equation(question, question), question)
    )
