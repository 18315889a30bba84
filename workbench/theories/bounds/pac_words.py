"""How an answer about a PAC bound is explained."""

from workbench.checker.evaluate import holds
from workbench.checker.sorts import sort_of
from workbench.checker.statements import universal_parts
from workbench.checker.steps import Step
from workbench.checker.terms import OO, App, Call, Term, app

from .pac import bound_of


def is_number(call: Call) -> bool:
    return sort_of(call.args[0]) == "number"


def comparison(step: Step) -> tuple[str, Term]:
    body = universal_parts(step.claim)[2]
    return body.op if isinstance(body, App) else "", body.children[1]


def explained(call: Call, step: Step, measure: str) -> Step:
    bound, (op, result) = bound_of(call), comparison(step)
    why = f"{'the least n with ' * (call.name == 'sample_size')}{bound.shown}, where {measure}"
    if result == OO:
        why = f"the bound is vacuous: {measure}, so no sample size meets {bound.shown}"
    elif call.name == "deviation" and op != "<=" and not result.free and holds(app(">=", result, 1)):
        why += "; the bound is vacuous, since it is not below 1 and no risk is above 1"
    return step.explained(f"{why} ({bound.assumes}; {bound.author})")


def measure_in_words(fact: Step | None, call: Call) -> str:
    if fact is None:
        return f"d = {call.args[0]}" + " and S = sauer(n, d)" * (bound_of(call).measure == "growth")
    op, measure = comparison(fact)
    letter = {"vc": "d", "size": "M", "growth": "S"}[bound_of(call).measure]
    return f"{letter} {op.replace('==', '=')} {str(measure) if len(str(measure)) < 80 else 'a large number'}"
