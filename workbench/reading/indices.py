"""Where an index plainly lies, from the ranges of the whole variables in it."""

from collections import Counter
from collections.abc import Mapping

from ..checker.operators import MIRRORED
from ..checker.statements import conjuncts
from ..checker.terms import ZERO, App, Num, Term, Var, term_of

Ends = tuple[Term | None, Term | None]
Ranges = Mapping[str, Ends]  # each end mentions only earlier names


def integer(term: Term) -> int | None:
    return int(term.value) if isinstance(term, Num) and term.value.denominator == 1 else None


def _linear(term: Term, factor: int = 1) -> Counter[Term]:
    """The whole coefficient of each summand. The constant is that of 1."""
    total: Counter[Term] = Counter()
    match term:
        case Num() if (number := integer(term)) is not None:
            total[term_of(1)] = factor * number
        case App("+" | "neg" as op, parts):
            for part in parts:
                total.update(_linear(part, factor if op == "+" else -factor))
        case App("*", (first, other)) if (number := integer(first)) is not None:
            return _linear(other, factor * number)
        case _:
            total[term] = factor
    return total


def lowest(term: Term, ranges: Ranges) -> int | None:
    total = _linear(term)
    for name, ends in reversed(list(ranges.items())):
        if (factor := total[Var(name)]) and (end := ends[factor < 0]) is not None:
            del total[Var(name)]
            total.update(_linear(end, factor))
    constant = total.pop(term_of(1), 0)
    return None if any(total.values()) else constant


def span(index: Term, ranges: Ranges) -> range | None:
    """The values that a whole index may take, if they are bounded by numbers."""
    low, high = lowest(index, ranges), lowest(-index, ranges)
    return range(low, 1 - high) if low is not None and high is not None and is_whole(index, ranges) else None


def is_whole(term: Term, ranges: Ranges) -> bool:
    return set(_linear(term)) <= {term_of(1), *map(Var, ranges)}


def is_within(index: Term, first: int, last: Term, ranges: Ranges) -> bool:
    if isinstance(index, App) and index.op == "if":
        return all(is_within(branch, first, last, ranges) for branch in index.args[1:])
    margins = (lowest(index - first, ranges), lowest(last - index, ranges))
    return is_whole(index, ranges) and all(margin is not None and margin >= 0 for margin in margins)


def declared(ranges: Ranges, name: str, domain: Term) -> Ranges:
    """The ranges under a new variable."""
    kept = {
        other: ends if all(end is None or name not in end.free for end in ends) else (None, None)
        for other, ends in ranges.items()
        if other != name
    }
    match domain:
        case App("range", (low, high)) if name not in domain.free:
            kept[name] = low, high
        case App("N" | "Z" | "range" | "labels" as op):
            kept[name] = ZERO if op == "N" else None, None
        case App("set", members) if members and None not in (numbers := list(map(integer, members))):
            whole = [number for number in numbers if number is not None]
            kept[name] = term_of(min(whole)), term_of(max(whole))
    return kept


def narrowed(ranges: Ranges, condition: Term) -> Ranges:
    """The ranges where a condition such as `d >= 1` holds."""
    result = dict(ranges)
    for part in conjuncts(condition):
        if isinstance(part, App) and part.op in ("<", "<=", ">=", ">"):
            for op, (left, right) in ((part.op, part.args), (MIRRORED[part.op], part.args[::-1])):
                if isinstance(left, Var) and left.name in result and is_whole(right, result):
                    result[left.name] = _tighter(result, left.name, op, right)
    return result


def _tighter(ranges: Ranges, name: str, op: str, bound: Term) -> Ends:
    low, high = ranges[name]
    if not bound.free <= set(list(ranges)[: list(ranges).index(name)]):
        return low, high
    end = bound + {"<": -1, ">": 1}.get(op, 0)
    old = low if op[0] == ">" else high
    gain = 0 if old is None else lowest(end - old if op[0] == ">" else old - end, ranges)
    if gain is None or gain < 0:
        return low, high
    return (end, high) if op[0] == ">" else (low, end)
