"""Ask in this process, and read answers as numbers."""

from fractions import Fraction

from workbench import clock
from workbench.checker.evaluate import literal, value
from workbench.checker.terms import Num, substitute, term_of
from workbench.queries.answering import answer


def ask(text):
    with clock.limit(300):
        *_, result = answer(text, [text])
    return result


def status(text):
    return ask(text).status


def exact(text):
    """The closed form as a function of its variables."""
    result = ask(text)
    assert result.status == "exact", result.reason

    def at(**values):
        found = literal(
            value(substitute(result.value_term, {n: term_of(Fraction(v)) for n, v in values.items()}))
        )
        return found.value if isinstance(found, Num) else found

    return at
