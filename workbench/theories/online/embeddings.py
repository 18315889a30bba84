"""Carry what is known of one class to another, along maps of points and concepts that keep labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from workbench.checker.statements import all_of, negation
from workbench.checker.steps import Step, checked
from workbench.checker.terms import FALSE, TRUE, Call, Family, Term, Var, app, family, is_op
from workbench.prover.citing import Citation, chained, concluded, function
from workbench.prover.instances import Prover
from workbench.prover.proving import by

from ..classes.families import resolved
from .equivalences import evident


def _about(query: Term, subject: Term) -> Term:
    return query.rebuilt((subject, *query.children[1:]))


def with_points(formula: Family, space: Term) -> Term:
    """The class on those of its points that meet a condition, which takes a dual to write."""
    if space == TRUE:
        return formula
    body = all_of([*formula.conditions, formula.body])
    return Call("dual", (family(formula.parameters, formula.point, [space], body),))


@dataclass(frozen=True)
class Embedding:
    """Each variable of the source goes to its image, or else to itself. `idle` is about the point."""

    source: Term
    target: Term
    images: Mapping[str, Term] = field(default_factory=dict)
    idle: Term = FALSE
    prover: Prover = evident

    def _map(self, names: Sequence[str]) -> Term:
        return function(names, tuple(self.images.get(name, Var(name)) for name in names))

    def _compared(self, query: Term) -> Step:
        """That the query is no larger on the source than on the target."""
        formula, (_, *count) = resolved(self.source)[0], query.children
        maps = {"f": self._map(formula.point_names), "w": self._map(formula.parameter_names)}
        idle = function(formula.point_names, self.idle)
        citation = Citation(
            "embedded_class", G=self.source, H=self.target, idle=idle, n=count[0] if count else 0, **maps
        )
        op = "implies" if isinstance(query, Call) and query.name == "ladder" else "<="
        claim = app(op, _about(query, self.source), _about(query, self.target))
        return citation.step(claim=claim, prover=self.prover)

    def upper_bound(self, known: Step) -> Step:
        """`query <= v` or `not ladder` for the source, from that or the exact value for the target."""
        query, *bound = known.claim.children
        compared, mine = self._compared(query), _about(query, self.source)
        if not is_op(known.claim, "not"):
            return chained(app("<=", mine, *bound), compared, known)
        absurd = concluded(app("implies", all_of([mine, query]), FALSE), known)
        never = by("cut", app("implies", mine, FALSE), compared, absurd, lemmas=[query])
        same = checked("parts", app("iff", mine, FALSE), {}, [never], concluded)
        return by("rewriting", negation(mine), same, equations=[(mine, FALSE)])

    def lower_bound(self, known: Step) -> Step:
        """`query >= v` or `ladder` for the target, from that or the exact value for the source."""
        if isinstance(query := known.claim, Call):
            return by("cut", _about(query, self.target), known, self._compared(query), lemmas=[query])
        query, bound = known.claim.children
        return chained(app(">=", _about(query, self.target), bound), self._compared(query), known)


def same_value(known: Step, onto: Embedding, back: Embedding) -> Step:
    """A query's value for the source of `onto`, from that for its target, which `back` embeds again."""
    if is_op(known.claim, "not"):
        return onto.upper_bound(known)
    if not is_op(known.claim, "=="):
        return back.lower_bound(known)
    upper = onto.upper_bound(known)
    return concluded(app("==", *upper.claim.children), upper, back.lower_bound(known))
