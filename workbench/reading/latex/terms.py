"""Terms as they are printed: products without a sign, functions without brackets, fractions and scripts."""

import itertools
import re
from collections.abc import Collection
from dataclasses import replace

from ..errors import InputError
from . import functions, letters, operators, sets
from .cursor import ARGUMENT, FACTOR, SUMMAND, Cursor
from .lexing import Token
from .pieces import Piece, bracketed, marked, tight, unmarked
from .statements import Row, Statement, in_a_row, split
from .symbols import CLOSERS, CONNECTIVES, NEW_ROW, RELATIONS

_BETWEEN = (
    *(*RELATIONS, *CONNECTIVES, "in", "notin", "forall", "exists", "for", "if", "else", "where"),
    *(",", ":", ".", "..", "...", "->", "→", "∼", "≡", "pmod", "over", "choose", NEW_ROW),
)
_STARTS = (*CLOSERS, "frac", "binom", "√", "∑", "∏", "∫", "lim", "cases", "oo", "∅", "𝟙")
_FENCES = {"⌊": "floor", "⌈": "ceil", "|": "abs", "‖": "norm", "⟨": "dot"}


class Translator(Cursor):
    def __init__(
        self, source: str, tokens: list[Token], defined: Collection[str], called: Collection[str]
    ) -> None:
        super().__init__(source, tokens, defined)
        self.functions = called
        self.left_open: list[str] = []  # the variables of the operators whose term has just ended
        self.last_factor = 0  # where its names start among the uses
        self.in_head = False  # between a quantifier and its colon
        self.numbers: set[str] = set()  # the names that have stood with no bracket after them
        self.applied: list[Piece] = []  # those that may be functions
        self.last_brackets: tuple[int, Row] = (-1, [])
        self.looped: set[str] = set()  # the variables of all operators
        self.subscripts: list[tuple[str, int]] = []  # the letters that are indices, and that none binds
        self.random: list[Piece] = []  # the variables of means
        self.fonts: dict[str, Token] = {}

    def formula(self) -> str:
        head, row = letters.definiendum(self), self.row()
        if self.peek().kind != "end":
            raise self.unexpected("Match the brackets, and check the operator before it.")
        for index, place in self.subscripts:
            if index in self.looped and self.uses.count(index) == sum(
                index == each for each, _ in self.subscripts
            ):
                fix = rf"Give its range there too, as in (\forall {index} \in [n]: ...)."
                raise InputError(f"{index} stands outside the operator that binds it", place, fix)
        for name in (name for name in self.random if name.plain in self.uses):
            fix = "Put square brackets around all that the mean is of."
            raise InputError(f"{name.plain} also stands outside this mean", name.place, fix)
        indexed = {base.text for base, sign in itertools.pairwise(self.tokens) if sign.sign == "_"}
        is_complex = any((token.kind, token.text) == ("set", "C") for token in self.tokens)
        for stem in sorted(self.fonts if is_complex else indexed):
            if (mean := self.fonts.get(f"{stem}_bar")) and f"{stem}_bar" not in self.defined:
                fix = r"Write a mean with \sum. For a variable, use another letter."
                raise InputError(f"{stem} with a bar could be a mean or a conjugate", mean.place, fix)
        for name in self.applied:
            if name.plain not in self.numbers:
                typed = re.split(r"[(\[]|\\left", self.source[name.place : name.place + 40])[0].strip()
                fix = rf"For a product, write {typed} \cdot (...). For a function, write its formula."
                raise InputError(f"{typed} could be a function or a factor", name.place, fix)
        return head + Statement(frozenset(self.defined), is_whole=True).text(self._with_remark(row))

    def _with_remark(self, row: list[Piece]) -> list[Piece]:
        """A condition may follow a formula in brackets, as in `\\quad (x > 0)`."""
        is_remark = row[1:] and row[-2].sign == "," and self.last_brackets[0] == row[-1].place
        return [*row[:-1], *self.last_brackets[1]] if is_remark and row[-1].kind == "brackets" else row

    def statement(self, row: Row) -> str:
        return Statement(frozenset(self.defined)).text(row)

    def row(self, *ends: str) -> list[Piece]:
        """Operands and the signs between them, up to a closing bracket."""
        row: list[Piece] = []
        while (token := self.peek()).sign not in ends or (token.sign == "|" and not row):
            follows_operand = bool(row) and not row[-1].sign
            if token.kind == "option":
                row.append(Piece(f"{self.take().text}=", token.place, "sign"))
                self.take()
            elif token.sign in _BETWEEN:
                is_apart = follows_operand and token.sign == "not" and token.gap
                row += [Piece(",", token.place, "sign")] * bool(is_apart)
                row.append(Piece(self.take().text, token.place, "sign"))
                self.in_head = token.sign in ("forall", "exists") or (self.in_head and token.sign != ":")
                row += [sets.domain(self)] if token.sign in ("in", "notin") else []
            elif not (self.starts_factor(after_operand=follows_operand) or token.sign in ("+", "-")):
                break
            elif follows_operand and not (token.gap or row[-1].kind == "set"):
                raise self.unexpected("Check the operator before it.")
            elif follows_operand and token.sign in ("+", "-") and not self.in_head:
                raise InputError(
                    "the sign could go on with the term, or start another", token.place, "Drop the space."
                )
            else:
                row += [Piece(",", token.place, "sign")] * follows_operand
                row.append(self.sum())
        return _congruences(sets.with_ranges(row))

    def group(self) -> list[Piece]:
        opener, in_head = self.take(), self.in_head
        self.in_head = False
        with self.inside(opener.text):
            row = self.row()
        self.close(opener)
        self.in_head = in_head
        return row

    def sum(self) -> Piece:
        outer, self.left_open = self.left_open, []
        first = self.product()
        parts, has_remainder = [str(first)], first.kind == "sum"
        while (sign := self.peek()).sign in ("+", "-") and sign.gap < 3:
            start, left_open = len(self.uses), list(self.left_open)
            with self.playing(FACTOR if self.take().text == "-" else SUMMAND):
                term = self.product()
            if strays := set(left_open).intersection(self.uses[start:]):
                fix = "Put brackets around all that the operator applies to."
                raise InputError(f"{min(strays)} stands outside the operator that binds it", term.place, fix)
            if has_remainder or term.kind == "sum":
                raise _remainder_in_doubt(term.place)
            parts += [marked(sign.text, sign.place), str(tight(term) if sign.text == "-" else term)]
        self.left_open = outer
        return Piece(" ".join(parts), first.place, "sum") if parts[1:] else first

    def starts_factor(self, after_operand: bool = False) -> bool:
        token, opened = self.peek(), self.opened[-1]
        if token.sign in ("|", "‖"):
            return not after_operand or not (opened == token.sign or (opened, token.sign) == ("head", "|"))
        if opened == "∫" and operators.differential(self):
            return False
        return token.kind in ("number", "name", "word", "string", "set") or token.sign in _STARTS

    def is_juxtaposed(self) -> bool:
        return self.starts_factor(after_operand=True) and self.peek().gap < (2 if self.in_head else 3)

    def product(self, in_operator: bool = False) -> Piece:
        last_factor = len(self.uses)
        factors, signs = [self._signed()], list[str]()
        while (token := self.peek()).sign in ("·", "*", "/", "mod") or self.is_juxtaposed():
            if in_operator and operators.binds_again(self, int(token.sign in ("·", "*", "/"))):
                break
            sign = self.take().text if token.sign in ("·", "*", "/", "mod") else ""
            last_factor = len(self.uses)
            with self.playing(ARGUMENT if sign == "/" else FACTOR):
                factor = self._signed() if sign else self.factor()
            if (sign == "mod" and in_operator) or (sign and "mod" in signs):
                raise _remainder_in_doubt(token.place)
            if not sign:
                self._check_juxtaposition(factors, signs, factor)
            if sign == "·" and factors[-1].is_bold and factor.is_bold:
                factors[-1] = Piece(f"dot({factors[-1]}, {factor})", factors[-1].place)
            else:
                factors.append(factor)
                signs.append(sign)
        self.last_factor = last_factor
        if not signs:
            return factors[0]
        spelled = (
            f" {marked({'': '*', 'mod': '%'}.get(s, s), f.place)} {tight(f)}"
            for s, f in zip(signs, factors[1:], strict=True)
        )
        text = str(tight(factors[0])) + "".join(spelled)
        return Piece(text, factors[0].place, "sum" if "mod" in signs else "product")

    def _check_juxtaposition(self, factors: list[Piece], signs: list[str], factor: Piece) -> None:
        last = factors[-1]
        if signs[-1:] in (["/"], ["mod"]):
            fix = r"Use \frac, or brackets: 1/(2x) or (1/2)x."
            raise InputError("a factor after a division could stand above or below", factor.place, fix)
        is_mixed = last.kind == "number" and re.fullmatch(r"\(\d+/\d+\)", factor.plain)
        if is_mixed or (factor.kind == "number" and last.kind not in ("brackets", "bars")):
            fix = r"Write \cdot for a product, + for a sum, or _ for an index."
            raise InputError(
                "this number could be a factor, or belong to what precedes it", factor.place, fix
            )
        if (
            factor.kind == "bars"
            and last.kind != "bars"
            and any(each.kind == "bars" for each in factors)
            and not any(signs)
        ):
            raise InputError("these bars could pair up in two ways", factor.place, r"Use \lvert and \rvert.")

    def _signed(self) -> Piece:
        if (sign := self.peek()).sign not in ("+", "-"):
            return self.factor()
        self.take()
        with self.inside(), self.playing(FACTOR):
            return Piece(f"{sign.text}{tight(self._signed())}", sign.place, "product")

    def factor(self) -> Piece:
        if not self.starts_factor():
            raise self.unexpected()
        with self.inside():
            return self._scripted(self._atom())

    def script(self) -> Piece:
        """What is raised or lowered: a group, or one symbol."""
        token = self.peek()
        if token.kind == "number" and len(token.text) > 1:
            fix = f"Write {{{token.text}}} in braces."
            raise InputError(
                f"without braces, LaTeX takes only the {token.text[0]} of {token.text}", token.place, fix
            )
        if token.sign == "(":
            return self._atom()
        return self._argument()

    def _argument(self) -> Piece:
        token = self.peek()
        if token.sign == "{":
            row = self.group()
            if len(row) != 1 and not any(piece.sign in ("over", "choose") for piece in row):
                raise InputError("these braces must hold one term", token.place, "Complete or remove them.")
            return _braced(row, token)
        if token.kind == "number" and len(token.text) > 1 and "." not in token.text:
            self.tokens[self.position] = replace(token, text=token.text[1:], place=token.place + 1)
            return Piece(token.text[0], token.place, "number")
        if token.kind == "name":
            self.uses.append(self.take().text)
            self.numbers.add(token.text)
            return Piece(token.text, token.place, "name", (token.text,))
        if token.kind in ("number", "set") or token.sign in ("oo", "frac", "√"):
            with self.inside():
                return self._atom()
        raise self.unexpected("Put the argument in braces.")

    def _scripted(self, base: Piece) -> Piece:
        is_raised = False
        while True:
            token = self.peek()
            if self.opened[-1] == "limit" and "".join(self.peek(k).text for k in range(3)).startswith(
                ("^+", "^-", "^{+", "^{-")
            ):
                return base
            if self.skip_script("_", "+") or self.skip_script("^", "+"):
                if is_raised:
                    raise InputError(
                        "the positive part could come before the power, or after",
                        token.place,
                        "Write (...)_+^2.",
                    )
                base = Piece(f"max(0, {tight(base, True)})", base.place, "brackets")
            elif self._is_transposed(base):
                other = self.factor()
                return Piece(f"dot({tight(base)}, {tight(other)})", base.place)
            elif token.sign == "^" and not is_raised:
                self.take()
                if (
                    (exponent := self.script()).kind == "brackets"
                    and self.tokens[self.position - 1].sign == "}"
                    and re.fullmatch(r"\(\w+\)", exponent.plain)
                ):
                    raise InputError(
                        "this could be an index or a derivative",
                        token.place,
                        "For a power, drop the brackets.",
                    )
                base, is_raised = Piece(f"{_closed(base)}^{bracketed(str(exponent))}", base.place), True
            elif token.sign == "_" and base.kind == "brackets":
                if re.fullmatch(r"\(\w+\)", base.plain):
                    fix = r"For an index, drop the brackets. For a product, write \prod."
                    raise InputError("this could be an index or a falling factorial", token.place, fix)
                self.take()
                base = Piece(f"{base}[{self.index()}]", base.place)
            elif (
                token.sign == "["
                and base.plain.endswith("]")
                and not token.gap
                and not is_raised
                and base.kind != "name"
            ):
                base = Piece(f"{base}[{in_a_row(self.group())}]", base.place)
            elif self.skip("!"):
                if self.peek().sign == "!" or is_raised:
                    raise InputError("this factorial could be read in two ways", token.place, "Use brackets.")
                base = Piece(f"factorial({tight(base, True)})", base.place, "brackets")
            else:
                return base

    def _is_transposed(self, base: Piece) -> bool:
        """`^T` is a power if T is a number elsewhere, unless the reading then finds a vector beside it."""
        start = self.position
        if self.skip_script("^", "⊤"):
            return True
        is_vector = base.is_bold or (
            base.kind in ("name", "brackets") and base.plain != "e" and "T" not in self.uses
        )
        if is_vector and self.skip_script("^", "T") and self.is_juxtaposed():
            marks = (
                self.tokens[max(k - 2, 0) : k] for k, token in enumerate(self.tokens) if token.text == "T"
            )
            if base.is_bold or all(
                "".join(each.text for each in mark).endswith(("^", "^{")) for mark in marks
            ):
                return True
        self.position = start
        return False

    def index(self) -> str:
        if self.peek().sign != "{":
            return str(self.script())
        return "][".join(map(in_a_row, split(self.group(), ",")))

    def _atom(self) -> Piece:
        token = self.peek()
        if token.sign == "{" and any(each.sign in (":", ",", "mid", "->") for each in self.level(1)):
            return sets.braces(self, self.take())  # as the plain language has them
        if token.sign in ("(", "[", "{"):
            return self._brackets(token)
        if token.sign[:1] in _FENCES:
            return self._fenced(token)
        self.take()
        match token.kind, token.text:
            case "number", "1" if self.peek().sign == "[" and not self.peek().gap:
                return self._indicator(token)
            case (("number" | "string" | "set"), _) | ("sign", "oo"):
                return Piece(token.text, token.place, "number" if token.kind == "number" else "term")
            case "name", _:
                return letters.letter(self, token)
            case "word", _:
                return functions.applied(self, token)
            case _, "frac":
                return operators.derivative(self, token) or _fraction(
                    self._argument(), self._argument(), token
                )
            case _, "binom":
                return self._binomial(token)
            case _, "√":
                return self._root(token)
            case _, "∅":
                return Piece("{}", token.place)
            case _, "𝟙":
                return self._indicator(token)
        parts = {
            r"\{": sets.braces,
            "∫": operators.integral,
            "lim": operators.limit,
            "cases": operators.cases,
        }
        return parts.get(token.text, operators.looped)(self, token)

    def _binomial(self, token: Token) -> Piece:
        whole = self._argument()
        is_at_most = (self.peek().sign, self.peek(1).sign) == ("{", "<=")
        if is_at_most:
            del self.tokens[self.position + 1]
        name = "sauer" if is_at_most else "binomial"
        return Piece(f"{name}({whole}, {self._argument()})", token.place, "brackets")

    def _root(self, token: Token) -> Piece:
        order = in_a_row(self.group()) if self.peek().sign == "[" else ""
        inside = self.script() if self.peek().sign != "{" else self._argument()
        if not order:
            return Piece(f"sqrt({inside})", token.place)
        if re.fullmatch("[0-9]*[13579]", unmarked(order)) and inside.kind != "number":
            return Piece(f"odd_root({inside}, {order})", token.place)
        return Piece(f"({bracketed(str(inside))}^(1/{bracketed(order)}))", token.place)

    def _indicator(self, token: Token) -> Piece:
        self.skip("_")
        if self.peek().sign == "{" and self.peek(1).sign == r"\{":
            outer = self.take()
            row = self.group()
            self.close(outer)
        elif self.peek().sign in ("(", "[", "{", r"\{"):
            row = self.group()
        else:
            raise InputError("the indicator has no condition", token.place, r"Write \mathbb{1}[x > 0].")
        return Piece(f"1[{self.statement(row)}]", token.place, "brackets")

    def _brackets(self, opener: Token) -> Piece:
        row = self.group()
        if opener.sign == "{":
            if not row and self.starts_factor():
                return self._atom()
            found = _braced(row, opener)
            if found.kind == "product":
                return Piece(f"({found})", found.place, "braced")
            return replace(found, kind="loose") if found.kind == "sum" else found
        items, self.last_brackets = split(row, ","), (opener.place, row)
        is_idle = len(row) == 1 and (
            row[0].kind == "name" or re.fullmatch(r"\([\w.]+/[\w.]+\)", row[0].plain)
        )
        if opener.sign == "[" and is_idle and self.peek().sign not in ("_", "^"):
            fix = r"Write ( and ), or \lfloor and \rfloor."
            raise InputError("these square brackets could be a floor", opener.place, fix)
        is_list = opener.sign == "[" and any(piece.sign in (",", "for") for piece in row)
        names = tuple(item[0].plain for item in items if len(item) == 1 and item[0].kind == "name")
        text = f"[{in_a_row(row)}]" if is_list else f"({self.statement(row)})"
        piece = Piece(text, opener.place, "brackets", names if len(names) == len(items) > 1 else ())
        return replace(piece, is_bold=len(row) == 1 and row[0].is_bold)

    def _fenced(self, opener: Token) -> Piece:
        row = self.group()
        name = _FENCES[opener.text[0]]
        if len(split(row, ",")) != 1 + (name == "dot"):
            raise InputError(
                "these brackets hold the wrong number of terms",
                opener.place,
                r"Write |x|, \|x\| or \langle w, x \rangle.",
            )
        inside = in_a_row(row)
        if opener.text == "|" and len(row) == 1 and row[0].kind == "bars":
            name, inside = "norm", row[0].text.removeprefix("abs(")[:-1]
        if name != "norm":
            return Piece(f"{name}({inside})", opener.place, "bars" if opener.text == "|" else "brackets")
        power = self.power_before_subscript()
        order = self.script() if self.skip("_") else None
        if order and order.plain[0].isupper():
            fix = r"For a p-norm, use a small letter. For another, write its formula."
            raise InputError(f"{order.plain} could be an order, a matrix or a space", order.place, fix)
        return Piece(f"norm({inside}{f', {order}' if order else ''}){power}", opener.place)

    def power_before_subscript(self) -> str:
        """In `x^2_i`, the index comes first."""
        if (
            self.peek().sign != "^"
            or self.peek(ahead := self.past_group(1)).sign != "_"
            or self.peek(ahead + 1).sign == "+"
        ):
            return ""
        self.take()
        return f"^{bracketed(str(self.script()))}"


def _remainder_in_doubt(place: int) -> InputError:
    fix = r"Write (a + b) \bmod m or a + (b \bmod m)."
    return InputError("the remainder could be of one term or of the whole sum", place, fix)


def _closed(base: Piece) -> str:
    return str(base) if tight(base, True).kind in ("name", "number", "brackets", "bars") else f"({base})"


def _fraction(top: Piece, bottom: Piece, sign: Token) -> Piece:
    if re.match(r"d\b(?! [-+/])", top.plain) and re.match(r"d \* [^\W\d]", bottom.plain):
        fix = r"Write \frac{d}{dx} before a term in x. For a product, write x d."
        raise InputError("this could be a derivative or a fraction", sign.place, fix)
    return Piece(f"({bracketed(str(top))}/{bracketed(str(bottom))})", sign.place)


def _braced(row: Row, opener: Token) -> Piece:
    match [piece.sign or piece for piece in row]:
        case [Piece() as only]:
            return replace(only, kind="sum") if only.kind == "loose" else only
        case [Piece() as top, "over", Piece() as bottom]:
            return _fraction(top, bottom, opener)
        case [Piece() as top, "choose", Piece() as bottom]:
            return Piece(f"binomial({top}, {bottom})", opener.place, "brackets")
    if not row:
        raise InputError("these braces are empty", opener.place, "Complete or remove them.")
    return Piece(f"({in_a_row(row)})", opener.place, "loose")


def _congruences(row: list[Piece]) -> list[Piece]:
    for k in reversed(range(len(row) - 4)):
        if len(row) < k + 5:
            continue
        left, relation, right, word, modulus = row[k : k + 5]
        if (relation.sign, word.sign) in (("≡", "pmod"), ("==", "pmod")) and (
            k == 0 or row[k - 1].sign not in (*RELATIONS, "≡")
        ):
            row[k : k + 5] = [Piece(f"(({left} - ({right})) % ({modulus}) == 0)", left.place)]
    if stray := next((piece for piece in row if piece.sign in ("≡", "pmod")), None):
        raise InputError("this congruence is not read", stray.place, r"Write a \equiv b \pmod{m}.")
    return row
