"""Operands and signs in a row, as a statement: quantifiers before or after it, and its side conditions."""

import itertools
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from ..counts import UNSTATED
from ..errors import InputError
from .pieces import Piece, Set, marked, unmarked
from .symbols import CONNECTIVES, NEW_ROW, RELATIONS

Row = Sequence[Piece]
_QUANTIFIERS = ("forall", "exists")
_TRAILING = ("forall", "for", "if", "where")
_ARROWS = ("implies", "→", "iff")
_ONE_WAY = r"Join statements with \land, and put a condition first: \forall x > 0: ..."


def split(row: Row, *signs: str) -> list[Row]:
    return [list(part) for is_sign, part in itertools.groupby(row, lambda p: p.sign in signs) if not is_sign]


def _find(row: Row, *signs: str) -> int:
    return next((k for k, piece in enumerate(row) if piece.sign in signs), len(row))


def in_a_row(row: Row) -> str:
    """The pieces as they stand, for the grammar to group."""
    texts: list[str] = []
    for part in split(row, ",", ":", "if", "else"):
        for one, other in itertools.pairwise(piece for piece in part if piece.sign in _ARROWS):
            if (one.sign == "iff") == (other.sign == "iff"):
                fix = r"Write (A \implies B) \land (B \implies C), or A \implies (B \implies C)."
                raise InputError("these arrows could form a chain, or be nested", other.place, fix)
    for k, piece in enumerate(row):
        if piece.sign == NEW_ROW:
            raise InputError("a row ends inside brackets or a condition", piece.place, _ONE_WAY)
        if piece.sign in ("...", "."):
            fix = r"Write \sum or \prod with a range, or \forall i \in [n]. Ask one formula at a time."
            raise InputError("dots are not read here", piece.place, fix)
        if not isinstance(piece, Set):
            texts.append(marked({"→": "implies", "mid": ":"}.get(piece.sign, piece.text), piece.place))
        elif k < 2 or row[k - 2].sign:
            raise InputError("a term is missing before this membership", row[k - 1].place)
        elif piece.test is None:
            texts[-1:] = [
                "not in" if row[k - 1].sign == "notin" else "in",
                marked(piece.domain(), piece.place),
            ]
        elif k > 2 and row[k - 3].sign in RELATIONS:
            raise InputError("a membership ends a chain", piece.place, r"Join the two with \land.")
        else:
            texts[-2:] = ["not " * (row[k - 1].sign == "notin") + piece.holds(row[k - 2])]
    return " ".join(texts)


def refuse_shared_bounds(clauses: Sequence[Row]) -> None:
    for left, right in itertools.pairwise(clause for clause in clauses if clause[1:]):
        is_half = len(left) == len(right) == 3 and left[1].sign[:1] == right[1].sign[:1] in ("<", ">")
        if (
            is_half
            and left[2].names
            and right[0].names
            and left[2].names != right[0].names
            and not left[0].names
        ):
            fix = r"Give each name its own bounds, and join them with \land."
            raise InputError("the bounds could hold for both names, or one for each", right[0].place, fix)


def _is_simple(clause: Row) -> bool:
    """Whether it only gives a name its range."""
    operands = [piece for piece in clause if not piece.sign]
    is_range = all(piece.sign in ("", "in", *RELATIONS) for piece in clause)
    return (
        is_range
        and any(p.names for p in operands)
        and all(p.kind in ("name", "set") or p.names or not any(map(str.isalpha, p.plain)) for p in operands)
    )


def _variable_in_doubt(name: Piece) -> InputError:
    return InputError("either name could be the variable", name.place, r"Name each first: \exists x, y: ...")


@dataclass
class Head:
    """What stands between a quantifier and its statement."""

    taken: Collection[str]
    binder: str = "forall"  # or exists, or operator
    domains: dict[str, str] = field(default_factory=dict)
    conditions: list[str] = field(default_factory=list)

    def read(self, row: Row) -> "Head":
        clauses = split(row, ",", *_TRAILING)
        if not any(piece.sign in ("or", "implies", "iff") for piece in row):
            refuse_shared_bounds(clauses)
            clauses = [part for clause in clauses for part in split(clause, "and")]
        waiting: list[Piece] = []
        limit = next((piece.place for piece in row[1:] if piece.sign == "where"), math.inf)
        for clause in clauses:
            if clause[0].place > limit and not isinstance(clause[-1], Set):
                self.conditions.append(f"({in_a_row(clause)})")
                continue
            if len(clause) == 1 and clause[0].names:
                waiting += clause
                continue
            words = re.findall(r"\w+", unmarked(in_a_row(clause)))
            is_shared = (
                len(clause) == 3 and self._is_new(clause[0]) and not any(p.plain in words for p in waiting)
            )
            if waiting and not is_shared:
                self._declare(*waiting)
                waiting = []
            for subject in (*waiting, clause[0]):
                self._clause([subject, *clause[1:]])
            waiting = []
        self._declare(*waiting)
        return self

    def _is_new(self, piece: Piece) -> bool:
        return bool(piece.names) and not any(
            name in self.taken or name in self.domains for name in piece.names
        )

    def _declare(self, *pieces: Piece) -> None:
        self.domains |= {name: "" for piece in pieces for name in piece.names if name not in self.domains}

    def _clause(self, clause: Row) -> None:
        first, last = clause[0], clause[-1]
        is_undeclared = self._is_new(first) or {self.domains.get(name) for name in first.names} == {""}
        if len(clause) == 3 and clause[1].sign == "in" and isinstance(last, Set) and is_undeclared:
            names_numbers = first.names[1:] and last.length and unmarked(last.length) == str(len(first.names))
            self.domains |= dict.fromkeys(
                first.names, marked(last.text if names_numbers else last.domain(), last.place)
            )
            self.conditions += last.conditions(first)
            return
        if self.binder == "operator" and (bounded := re.fullmatch(r"abs\((\w+)\)", first.plain)):
            first = replace(first, names=(bounded[1],))
        if all(piece.sign in RELATIONS for piece in clause[1::2]):
            inner = list(clause[2:-2:2])
            is_ranged = inner and first.names and last.kind == "number" and self.binder != "operator"
            if is_ranged and self.binder == "exists" and self._is_new(first):
                raise _variable_in_doubt(first)
            self._declare(
                *filter(
                    self._is_new, [first, *inner] if is_ranged else inner or [first if first.names else last]
                )
            )
        self.conditions.append(f"({in_a_row(clause)})")

    def declared(self) -> str:
        domains = (f"{name} in {over or UNSTATED}" for name, over in self.domains.items())
        return ", ".join(domains) + (f" where {', '.join(self.conditions)}" if self.conditions else "")


def _share_a_quantifier(rows: Sequence[Row]) -> bool:
    """Whether the only quantifier or condition opens the first row, or closes the last."""
    marked = [k for k, row in enumerate(rows) if _find(row, *_QUANTIFIERS, *_TRAILING, ",") < len(row)]
    return marked in ([0], [len(rows) - 1]) and (marked == [0]) == (rows[marked[0]][0].sign in _QUANTIFIERS)


def _refuse_loose_clauses(body: Row, row: Row) -> None:
    """What follows a statement must be its conditions, and no further statement."""
    words = [k for k, piece in enumerate(row) if piece.sign in _TRAILING]
    names = set(re.findall(r"\w+", unmarked(" ".join(piece.text for piece in body))))
    clauses = split(row[: words[0]] if words else row, ",", "and")
    is_loose = bool(clauses) and (
        _is_simple(body)
        or len(clauses[-1]) == 1
        or not all(_is_simple(each) and any(names.intersection(p.names) for p in each) for each in clauses)
    )
    if is_loose:
        raise InputError("the comma could join two statements, or add a condition", row[0].place, _ONE_WAY)
    between = (split(row[start + 1 : end], ",", "and")[1:] for start, end in itertools.pairwise(words))
    further = [each[0] for part in between for each in part if not _is_simple(each)]
    for piece in (*further, *(piece for piece in row if piece.sign in _ARROWS)):
        raise InputError("this could belong to the condition, or state something more", piece.place, _ONE_WAY)


@dataclass(frozen=True)
class Statement:
    defined: frozenset[str]  # by a claim file
    is_whole: bool = False  # it is the whole formula, so words and commas may add conditions
    bound: frozenset[str] = frozenset()  # the variables of the quantifiers around it
    chosen: frozenset[str] = frozenset()  # those of the last `exists`

    def text(self, row: Row) -> str:
        if len(rows := split(row, NEW_ROW)) > 1 and not _share_a_quantifier(rows):
            return " and ".join(f"({self.text(each)})" for each in rows)
        if row and row[0].sign == "if" and self.is_whole and _find(row, "implies") < len(row):
            row = [
                piece
                for k, piece in enumerate(row[1:], 1)
                if not (piece.sign == "," and row[min(k + 1, len(row) - 1)].sign == "implies")
            ]
        if row and (row[0].sign in _QUANTIFIERS or (row[0].sign == "for" and self.is_whole)):
            return self._leading(row[0], row[1:])
        has_words = self.is_whole and _find(row, "else") == len(row)
        k = _find(row, *_QUANTIFIERS, *(_TRAILING if has_words else ()))
        if k < len(row) and row[k].sign in _QUANTIFIERS and row[k - 1].sign in (*CONNECTIVES, "→"):
            if (later := _find(row[k + 1 :], "for", "if") + k + 1) < len(row) and has_words:
                raise InputError("this condition could belong to either part", row[later].place, _ONE_WAY)
            return f"{in_a_row(row[:k])} {Statement(self.defined, bound=self.bound).text(row[k:])}"
        k = min(k, _find(row, ",") if self.is_whole else k)
        return in_a_row(row) if k in (0, len(row)) else self._trailing(row[:k], row[k:])

    def _quantified(self, kind: Piece, head: Head, body: str) -> str:
        if head.domains:
            word = marked("exists" if kind.sign == "exists" else "forall", kind.place)
            return f"{word} {head.declared()}: {body}"
        if kind.sign == "exists" or not head.conditions:
            raise InputError("this names no variable", kind.place, r"Write \forall x > 0: ...")
        return f"{' and '.join(head.conditions)} implies ({body})"

    def _leading(self, quantifier: Piece, row: Row) -> str:
        if not (end := _find(row, ":", ".", *_QUANTIFIERS)):
            raise InputError(
                "the quantifier names no variable", quantifier.place, r"Write \forall x > 0: ..."
            )
        is_marked = end < len(row) and row[end - 1].sign not in (*CONNECTIVES, "→")
        if not is_marked:
            last = min(end, _find(row, "for", "if"))
            is_condition = _find(row[last:], "implies") == len(row[last:])  # and no `if A then B`
            last -= last > 0 and row[last - 1].sign == "," and is_condition
            commas = [k for k, piece in enumerate(row[:last]) if piece.sign in (",", "where")]
            if not commas:
                raise InputError(
                    "the quantifier has no statement", quantifier.place, "Put a colon before that."
                )
            end = commas[-1]
            if row[end].sign == "where" and quantifier.sign != "exists":
                raise InputError("the conditions have no end", row[end].place, "Put a colon after them.")
        if end == len(row) or row[end].sign not in (":", "."):
            for clause in split(row[:end], ",", "where", "and"):
                if not (_is_simple(clause) or (clause[0].names and len(clause) == 3)):
                    fix = "Put a colon between the conditions and the statement."
                    raise InputError("this could be a condition or the statement", clause[0].place, fix)
        compares_names = end > 2 and row[1].sign in RELATIONS and row[2].names
        taken = (self.defined | self.bound).difference(() if compares_names else row[0].names)
        head = Head(taken, quantifier.sign).read(row[:end])
        head = head if head.domains else Head((), quantifier.sign).read(row[:end])  # it hides an outer name
        inner = replace(self, bound=self.bound.union(head.domains))
        if quantifier.sign == "exists":
            inner = replace(inner, chosen=frozenset(head.domains))
            if self.is_whole and end == 3 and compares_names and not set(row[2].names) <= taken:
                raise _variable_in_doubt(row[2])
        return self._quantified(
            quantifier, head, inner.text(row[end + (row[end].sign not in _QUANTIFIERS) :])
        )

    def _trailing(self, body: Row, row: Row) -> str:
        if (k := _find(row, "exists", ":")) < len(row):
            raise InputError(
                "a quantifier comes after a statement, and before another", row[k].place, _ONE_WAY
            )
        _refuse_loose_clauses(body, row)
        kind = next((piece for piece in row[:2] if piece.sign in _TRAILING), row[0])
        head, text = Head(self.defined | self.bound).read(row), self.text(body)
        head = Head(self.bound).read(row) if kind.sign in ("forall", "for") and not head.domains else head
        uses_choice = kind.sign == "for" and any(self.chosen.intersection(piece.names) for piece in row)
        if self.chosen and not (head.domains and (kind.sign == "forall" or uses_choice)):
            fix = r"Join it to the statement with \land, or put it before \exists."
            raise InputError("this could be assumed, or be part of what exists", kind.place, fix)
        classes = " ".join(re.findall(r"\{.*(?::|->).*\}", unmarked(text).replace(str(UNSTATED), "")))
        sizes = re.findall(r"(?: in [^:]*\^|\.\.)\(?(\w+)", classes)
        if kind.sign != "forall" and head.domains.keys() & {*re.findall(r"\w+", classes)}.difference(sizes):
            fix = r"Put it inside the braces after \text{ where }, or write \forall."
            raise InputError("this could range over classes, or over the parameters of one", kind.place, fix)
        return self._quantified(kind, head, text)
