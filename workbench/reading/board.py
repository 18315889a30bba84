"""The notation of the board, as the tokens of the plain language: bars, floors, arrows and the like."""

from collections.abc import Iterator, Sequence

from lark import Token

from .errors import InputError

SYMBOLS = (*"|‖⌊⌋⌈⌉⟨⟩→∅!⊤", "_+")
_FUNCTIONS = {"|": "abs", "‖": "norm", "⌊": "floor", "⌈": "ceil", "⟨": "dot"}
_OPENERS = {"|": "|", "‖": "‖", "⌋": "⌊", "⌉": "⌈", "⟩": "⟨"}
_ENDS_OPERAND = ("NAME", "NUMBER", "_RROUND", "_RSQUARE", "_LOWER", "POSTFIX")
_OPENING, _CLOSING = ("LROUND", "LSQUARE", "LCURLY"), ("_RROUND", "_RSQUARE", "_RCURLY")


def _is_head(done: Sequence[Token]) -> bool:
    """Whether these tokens end in the variables of a function, and not in a statement."""
    for k in reversed(range(max(0, len(done) - 40), len(done))):
        if done[k].type in ("RELATION", "IN", "NOT") or done[k] in ("true", "false"):
            return False
        if done[k].type == "NAME" and (k == 0 or done[k - 1].type in (*_OPENING, "_COMMA", "_ASSIGN")):
            return k == len(done) - 1 or all(each.type in ("NAME", "_COMMA", "_RROUND") for each in done[k:])
    return False


def in_plain_tokens(lexemes: Iterator[Token]) -> Iterator[Token]:
    done: list[Token] = []
    opened: list[Token] = []  # a brace is dropped for its colon once the head has ended
    just_closed = -2  # the position of the last closing bar
    for token in lexemes:
        place, inner = token.start_pos, opened[-1] if opened else ""
        follows_operand = bool(done) and done[-1].type in _ENDS_OPERAND
        plain = [token]
        if token.type in _OPENING:
            opened.append(token)
        elif token.type in _CLOSING and opened:
            _refuse_open_fence(opened.pop())
        elif inner == "{" and (
            token.type in ("_COLON", "_ARROW") or (token in ("|", "→") and follows_operand)
        ):
            opened[-1] = Token("_COLON", ":", place)
            plain = [Token("_ARROW", "->", place) if token in ("→", "->") else opened[-1]]
        elif token.type == "ORDER":
            if not (inner == "‖" and follows_operand):
                raise InputError("this `‖` closes no norm", place, "Write ‖x‖_1 or norm(x, 1).")
            opened.pop()
            order = Token("NUMBER" if token.isdigit() else "NAME", str(token), place)
            plain = [Token("_COMMA", ",", place), order, Token("_RROUND", ")", place)]
        elif token.type != "BOARD":
            pass
        elif token in _OPENERS and inner == _OPENERS[token] and follows_operand:
            opened.pop()
            plain, just_closed = [Token("_RROUND", ")", place)], len(done) if token == "|" else -2
        elif token in _FUNCTIONS:
            if (
                token == "|"
                and len(done) - just_closed > 1
                and _are_factors(done[just_closed + 1 :], just_closed)
            ):
                raise InputError("these bars could pair up in two ways", place, "Write `*`, or use abs(...).")
            opened.append(token)
            plain = [Token("JUXTAPOSE", "", place)] if follows_operand and done[-1].type == "NAME" else []
            plain += [Token("NAME", _FUNCTIONS[token], place), Token("LROUND", "(", place)]
        elif token in _OPENERS:
            raise InputError(f"this `{token}` closes no `{_OPENERS[token]}`", place, "Match the brackets.")
        elif token == "→":
            plain = [Token("_ARROW", "->", place) if _is_head(done) else Token("IMPLIES", "implies", place)]
        elif token == "∅":
            plain = [Token("LCURLY", "{", place), Token("_RCURLY", "}", place)]
        elif token == "⊤":
            plain = [Token("TIMES", "⊤", place)]
        elif not follows_operand or (token == "!" and done[-1] == "!"):
            raise InputError(
                f"`{token}` has no meaning here", place, "Write n! for a factorial, `not` or `!=`."
            )
        else:
            plain = [Token("POSTFIX", str(token), place)]
        done += plain
        yield from plain
    for each in opened:
        _refuse_open_fence(each)


def _are_factors(between: Sequence[Token], closed_at: int) -> bool:
    return closed_at >= 0 and all(token.type in ("NAME", "NUMBER") for token in between)


def _refuse_open_fence(opener: Token) -> None:
    if opener.type == "BOARD":
        fix = "Match the bars. For a disjunction write `or`, and for a divisor n % d == 0."
        raise InputError(f"this `{opener}` is never closed", opener.start_pos, fix * (opener == "|"))
