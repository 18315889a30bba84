"""The methods of this subject, in order, for each kind of goal."""

from workbench.checker.terms import Binder, Call, Term


def applies(term: Term) -> bool:
    """Whether a query is about a loss in the scores f[j] and the label y, with a number of classes."""
    if not (isinstance(term, Call) and term.option("classes") and not term.option("metric")):
        return False
    return isinstance(loss := term.args[0], Binder) and len(loss.names) == 2


METHODS = {
    "calibrated": (
        "verdicts:calibrated",
        "simplex:on_the_simplex",
        "padding:for_few_classes",
        "surfaces:calibrated",
    ),
    "delta": ("delta:delta", "simplex:on_the_simplex"),
    "psi": ("delta:psi",),
}
