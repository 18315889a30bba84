"""A conjunction or a disjunction as classes of its own, with the constraints dropped."""

from workbench.checker.definedness import defined
from workbench.checker.errors import Undecided, require
from workbench.checker.terms import REALS, TRUE, App, Family, Term, app, family


def parts_of(whole: Family) -> list[Family]:
    """Operands about the same coordinates stay together, unless all of them would."""
    if not (isinstance(body := whole.body, App) and body.op in ("and", "or")):
        raise Undecided("the formula has no parts")
    require(all(defined(operand) == TRUE for operand in body.args), "a part may need another as its guard")
    groups: dict[frozenset[str], list[Term]] = {}
    for operand in body.args:
        groups.setdefault(operand.free.intersection(whole.point_names), []).append(operand)
    formulas = [app(body.op, *operands) for operands in groups.values()] if len(groups) > 1 else body.args
    return [
        family(
            [declared for declared in whole.point if declared[0] in formula.free] or whole.point,
            [(name, REALS if over.free else over) for name, over in whole.parameters if name in formula.free],
            (),
            formula,
        )
        for formula in formulas
    ]
