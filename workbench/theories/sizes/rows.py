"""Lower bounds from points in a row: concepts that cut out runs, that form a chain, or that all differ."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from workbench.checker.arithmetic.polynomials import cancelled
from workbench.checker.errors import require
from workbench.checker.evaluate import integer_of
from workbench.checker.statements import all_of
from workbench.checker.terms import ONE, App, Call, Term, Var, app, is_op, substitute, subterms, term_of
from workbench.prover.citing import function
from workbench.reading.parser import form

from .families import Bound, SizedClass, Terms
from .parts import Meet, meets_of
from .templates import Sample, Unknowns, filled, grounded, is_member, label_at

Member = tuple[Term, ...]
_LEAVES_OUT = {"arc": "u <= j <= v iff c <= 0", "run": "u <= j <= v", "point": "j == u"}
_DIMENSIONS = {"arc": "2*k + 1", "run": "2*k", "point": "k"}
_COUNTS = {"arc": "2*sauer(l, m)", "run": "sauer(n, m)", "point": "sauer(n, k)"}
_WORDS = {
    "arc": "the run from {u} to {v}, or all but that run, so the label may change {m} times",
    "run": "just the run from {u} to {v}, so any {k} runs or fewer can be {done}",
    "point": "just the point {u}, so any {k} points or fewer can be {done}",
}
_ROW = 40  # long enough that only an exact formula fits
_RUNS = (
    (1, 1),
    (2, 1),
    (1, _ROW),
    (_ROW, _ROW),
    (3, 3),
    (2, 5),
    (7, 30),
    (20, 21),
    (31, 30),
    (11, 38),
    (17, 17),
    (_ROW, _ROW - 1),
)


def _rows(sized: SizedClass, j: Var) -> Iterator[Terms]:
    """Along the line, or along a parabola in the plane."""
    (name, over), *others = sized.point.variables
    require(name not in sized.vectors and len(others) <= 1, "the points lie in no line or plane")
    if others:
        yield from ({name: j, others[0][0]: height} for height in (j**2, -(j**2)))
    else:
        yield from (
            {name: place}
            for place in ([cancelled(over.children[0] + j - 1)] if is_op(over, "range") else [j, 3 * j])
        )


def _runs_attained(query: Call, meet: Meet, shape: str, length: Term) -> Iterator[Bound]:
    sized, k = meet.sized, meet.stretch.length
    j, *ends = (sized.variable(name) for name in "juvc")
    u, v, c = (app("entry", end, sized.index) for end in ends)
    counts = {"n": length, "k": k, "m": cancelled(2 * k), "l": cancelled(length - 1)}
    for point in _rows(sized, j):
        unknowns = Unknowns()
        degree, cuts = len(point), [u] if shape == "point" else [u, v]
        concept = {name: unknowns.polynomial(cuts, degree) for name in sized.concept.names}
        if shape == "arc":
            concept = {
                name: app("if", app(">", c, 0), unknowns.polynomial(cuts, degree), term)
                for name, term in concept.items()
            }
        chosen = sized.member(
            sized.concept,
            {
                name: term if name in sized.vectors else substitute(term, {sized.index.name: ONE})
                for name, term in concept.items()
            },
        )
        holds = label_at(sized, chosen, sized.member(sized.point, point), meet.part)
        claim = app("iff", holds, app("not", form(_LEAVES_OUT[shape], u=u, v=v, c=c, j=j)))
        if degree == 2:  # the line meets the parabola just outside the run
            require(isinstance(holds, App) and holds.op in ("<", "<=", ">=", ">"), "a part is no half-plane")
            side = (1 if ">" in str(getattr(holds, "op", "")) else -1) * (
                holds.children[0] - holds.children[1]
            )
            claim = form("y == (j - u + 1/2)*(j - v - 1/2)*(-1 if c > 0 else 1)", y=side, j=j, u=u, v=v, c=c)
        instances = []
        for (first, last), flipped in itertools.product(_RUNS, range(1 + (shape == "arc"))):
            sample = {
                f"{end}#{place}": term_of(at)
                for end, at in zip(ends, (first, last, flipped), strict=True)
                for place in (0, 1)
            }
            sample[sized.index.name] = ONE
            instances.append(
                grounded(is_member(sized.concept, chosen), sample | sized.at(1 if sized.vectors else _ROW))
            )
            places = {1, first - 1, first, last, last + 1, _ROW} - {0, _ROW + 1}
            instances += (
                grounded(claim, sample | sized.at(_ROW) | {j.name: term_of(place)})
                for place in sorted(places)
            )
        for model in unknowns.fits(instances):
            concept_found = {name: filled(term, model) for name, term in concept.items()}
            end = (
                cancelled(form(_DIMENSIONS[shape], **counts))
                if query.name == "vc"
                else form(_COUNTS[shape], **counts)
            )
            why = (
                f"{meet.words}. Put {length} points in a row, {sized.described(point)}. With "
                f"{sized.described(concept_found)}, a part {meet.verbs[0]} "
                + _WORDS[shape].format(u=u, v=v, done=meet.verbs[1], **counts)
            )
            for start in (1, 2):
                yield (
                    sized.starting(start)
                    .bound(
                        query,
                        ">=",
                        end,
                        why,
                        "runs_attained",
                        **meet.values,
                        k=k,
                        n=length,
                        shape=shape,
                        x=function(j.name, sized.member(sized.point, point)),
                        w=function(map(str, ends), tuple(substitute(each, model) for each in chosen)),
                    )
                    ._replace(start=start)
                )


def by_runs_attained(query: Call, sized: SizedClass, target: Term) -> Iterator[Bound]:
    """For `growth`, the row has as many points as are asked about, and for `vc` as many as it shatters."""
    for meet, shape in itertools.product(
        meets_of(sized), list(_LEAVES_OUT)[: 2 if sized.point.names[1:] else 3]
    ):
        dimension = cancelled(form(_DIMENSIONS[shape], k=meet.stretch.length))
        if sized.compare(dimension, target) <= 0:
            yield from _runs_attained(query, meet, shape, query.args[1] if query.args[1:] else dimension)


def _linear(sized: SizedClass, names: tuple[str, ...], variables: list[Term], unknowns: Unknowns) -> Terms:
    """Each is linear in the variables; a sequence is so where its index is the first of them."""
    return {
        name: app("if", app("==", sized.index, variables[0]), unknowns.new(), unknowns.new())
        if name in sized.vectors
        else unknowns.polynomial([*variables, *map(Var, sized.sizes)])
        for name in names
    }


def _fitted_pairs(
    sized: SizedClass,
    claim_for: Callable[[Member, Member], Term],
    variables: tuple[list[Term], list[Term]],
    pairs: Iterable[Sample],
) -> Iterator[tuple[Terms, ...]]:
    unknowns = Unknowns()
    point, concept = (
        _linear(sized, block.names, own, unknowns)
        for block, own in zip((sized.point, sized.concept), variables, strict=True)
    )
    claim = claim_for(sized.member(sized.point, point), sized.member(sized.concept, concept))
    for model in unknowns.fits(grounded(claim, sample) for sample in pairs):
        yield tuple({name: filled(term, model) for name, term in terms.items()} for terms in (point, concept))


def by_chain(query: Call, sized: SizedClass, count: Term) -> Iterator[Bound]:
    """So many concepts, each of which holds one more point of a row than the last."""
    s, u = sized.variable("s"), sized.variable("u")

    def claim_for(point: Member, concept: Member) -> Term:
        inside = all_of(
            [is_member(sized.point, point), app("iff", label_at(sized, concept, point), app("<", s, u))]
        )
        return all_of([is_member(sized.concept, concept), inside])

    samples = (
        sized.at(size) | {s.name: term_of(one), u.name: term_of(other)}
        for size in (3, 4, _ROW)
        for last in [integer_of(substitute(count, sized.at(size))) - 1]
        for one in {0, 1, last // 2, last - 1}
        for other in {0, one, one + 1, last}
    )
    depth = form("floor(log2(c))", c=count)
    for point, concept in _fitted_pairs(sized, claim_for, ([s], [u]), samples):
        why = (
            f"the point {sized.described(point)} lies in the concept {sized.described(concept)} "
            f"just when {s} < {u}. That is a chain of {count} concepts"
            + ", and binary search among them is a shattered tree"
            * (query.name == "ldim")
        )
        yield sized.bound(
            query,
            ">=",
            depth if query.name == "ldim" else count,
            why,
            "long_chain",
            H=sized.subject,
            n=cancelled(count - 1),
            d=depth if query.name == "ldim" else 0,
            T=0,
            x=function(s.name, sized.member(sized.point, point)),
            w=function(u.name, sized.member(sized.concept, concept)),
        )


def by_telling_apart(query: Call, sized: SizedClass, count: Term) -> Iterator[Bound]:
    require(
        count.free and not any(is_op(node, "^") for node in subterms(count)), "they are too many to number"
    )
    u, v = sized.variable("u"), sized.variable("v")

    def claim_for(point: Member, concept: Member) -> Term:
        later = [substitute(each, {u.name: v}) for each in concept]
        differ = app("not", app("iff", label_at(sized, concept, point), label_at(sized, later, point)))
        return all_of(
            [
                is_member(sized.concept, concept),
                is_member(sized.concept, later),
                is_member(sized.point, point),
                differ,
            ]
        )

    samples = (
        sized.at(size) | {u.name: term_of(one), v.name: term_of(other)}
        for size in (2, 3, 7)
        for one, other in itertools.combinations(
            range(1, integer_of(substitute(count, sized.at(size))) + 1), 2
        )
    )
    for point, concept in _fitted_pairs(sized, claim_for, ([u, v], [u]), samples):
        why = (
            f"the concepts {sized.described(concept)} for `{u} in 1..{count}` all differ: "
            f"the point {sized.described(point)} tells number {u} from a later number {v}"
        )
        yield sized.bound(
            query,
            ">=",
            count,
            why,
            "concepts_told_apart",
            H=sized.subject,
            m=count,
            x=function((u.name, v.name), sized.member(sized.point, point)),
            w=function(u.name, sized.member(sized.concept, concept)),
        )
