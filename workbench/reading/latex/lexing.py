"""LaTeX as tokens: numbers, names, words and signs. Fonts, sizes and spacing end here."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ..errors import InputError
from ..signatures import METRICS, SIGNATURES
from ..tokens import refuse_thousands
from . import symbols
from .symbols import FUNCTION_WORDS, LETTERS, OTHER_NAMES, PHRASES, SIGNS

_PHRASE = "|".join(re.escape(each).replace(r"\ ", r"\s+") for each in sorted(PHRASES, key=len, reverse=True))
_PRODUCT_IN = r"in\s*(?:[+<>=)}]|\\(?:[lg]eq?|Rightarrow|implies)\b|$)"  # i times n, since no set follows
_RAW = re.compile(
    rf"""(?P<space>\s+
      | (?<=\\\\\ )\{{\}} | \\(?:label|tag\*?|hspace\*?)\s*\{{[^{{}}]*\}}|\\math(?:open|close)\{{\}})
    | (?P<environment>\\(?:begin|end)\s*\{{\w+\*?\}})
    | (?P<number>(?:[0-9]+(?:(?:\{{,\}}|\\,)[0-9]{{3}}(?![0-9]))*(?:\.[0-9]+)?|(?<!\.)\.[0-9]+))
    | (?P<string>"[^"\n]*(?:""[^"\n]*)*")
    | (?P<phrase>(?!{_PRODUCT_IN})(?:{_PHRASE}|For\ all|For\ any|For|If)(?![A-Za-z]))
    | (?P<letters>[A-Za-z]+)
    | \\\\(?:\[[0-9.]+(?:pt|em|ex|mm)\])? | \\operatorname\* | \\[A-Za-z]+ | \\.
    | \.\.\.? | [<>=!:]= | -> | \*\* | .""",
    re.VERBOSE | re.DOTALL,
)
_SIZED = re.compile(r"\\(?:left|right|[bB]igg?[lr])")
_LABELLED = re.compile(r"\\(?:stackrel|overset)\{(?:\(\w+\)|\\text\{\(\w+\)\})\}\{([<>=]|\\[lg]eq?)\}")
_RATES = re.compile(r"(?<![A-Za-z])[TF][PN](?![A-Za-z])")
_INSIDE = re.compile("log|exp|sin|cos|tan|max|min|sqrt|ln|^lg$|mod|lim")
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")
OPTIONS = {option.name for each in SIGNATURES.values() for option in each.options}
_LONGEST_PRODUCT = 4  # letters in a row
_NEARBY = 1000  # characters


@dataclass(frozen=True)
class Token:
    """`gap` is the space before it: none, thin, wide or a quad. `font` tells `\\mathbf{x}` from x."""

    kind: Literal["number", "name", "word", "option", "string", "sign", "set", "end"]
    text: str
    place: int
    gap: int = 0
    font: str = ""

    @property
    def sign(self) -> str:
        return self.text if self.kind == "sign" else ""


class _Lexer:
    def __init__(self, source: str, end: int, defined: Collection[str], functions: Collection[str]) -> None:
        self.source, self.end, self.defined, self.functions = source, end, defined, functions
        self.position = 0
        self.sized: list[int] = []  # where each open \left stands
        is_metric = len(set(_RATES.findall(source))) > 1 or any(each.name in source for each in METRICS)
        self.names = {"eps", "prior", *(("TP", "FP", "FN", "TN") if is_metric else ()), *defined}

    def _raw(self) -> re.Match[str] | None:
        while found := _RAW.match(self.source, self.position, self.end):
            self.position = found.end()
            if found.lastgroup != "space":
                return found
        return None

    def _argument(self, command: re.Match[str]) -> tuple[str, int]:
        """The text in the braces that follow, or the one symbol; and where it starts."""
        if not (found := self._raw()):
            raise InputError(f"{command[0]} needs an argument", command.start())
        if found[0] != "{":
            self.position = found.start() + (1 if found.lastgroup else len(found[0]))
            return self.source[found.start() : self.position], found.start()
        depth = 1
        while depth and (inner := self._raw()):
            depth += (inner[0] == "{") - (inner[0] == "}")
        if depth:
            raise InputError("this `{` is never closed", found.start(), "Match the braces.")
        return self.source[found.end() : self.position - 1], found.end()

    def tokens(self, start: int) -> Iterator[Token]:
        self.position, gap = start, 0
        while found := self._raw():
            is_display = found.lastgroup == "environment" and "cases" not in found[0]
            gap = max(gap, symbols.GAPS.get("$" if is_display else found[0], 0))
            for token in () if found[0] in (*symbols.GAPS, *symbols.UNSEEN) else self._tokens(found):
                yield replace(token, gap=gap) if gap else token
                gap = 0
        if self.sized:
            raise InputError(r"this \left has no \right", self.sized[-1], "Match the brackets.")

    def _tokens(self, found: re.Match[str]) -> Iterator[Token]:
        text, place, kind = found[0], found.start(), found.lastgroup
        if kind == "number":
            refuse_thousands(self.source, place, place)
            if re.match(r"[eE][-+]?[0-9]", self.source[found.end() : found.end() + 3]):
                fix = r"Write \cdot 10^{-3} for a power of ten, or put a space after the constant e."
                raise InputError("this e could mark an exponent or be Euler's number", found.end(), fix)
            yield Token("number", re.sub(r"[^0-9.]", "", text), place)
        elif kind == "string":
            yield Token("string", text, place)
        elif kind == "phrase":
            yield Token("sign", PHRASES[" ".join(text.lower().split())], place)
        elif kind == "letters":
            yield from self._letters(text, place)
        elif kind == "environment":
            name = text.partition("{")[2].rstrip("*}")
            if name in ("cases", "dcases"):
                yield Token("sign", "cases" if text.startswith(r"\begin") else "endcases", place)
            elif name not in symbols.DISPLAYS:
                fix = r"Use the environment cases, and write a vector as (1, 2)."
                raise InputError(f"the environment {name} is not read", place, fix)
        elif text == "!=" and self.source[place - 1 : place].strip():
            fix = r"Write `! =` for a factorial, or \ne."
            raise InputError("!= could end a factorial, or mean `differs from`", place, fix)
        elif _SIZED.fullmatch(text):
            yield self._sized(found)
        elif text == r"\not" and (after := self._raw()) and SIGNS.get(after[0]) in ("in", "=="):
            yield Token("sign", "notin" if SIGNS[after[0]] == "in" else "!=", place)
        elif (sign := "\\\\" if text.startswith("\\\\") else SIGNS.get(text, text)) in symbols.PLAIN_SIGNS:
            yield Token("sign", sign, place)
        elif text == r"\partial":
            yield Token("name", "∂", place)
        elif labelled := _LABELLED.match(self.source, place, self.end):
            self.position = labelled.end()
            yield Token("sign", SIGNS.get(labelled[1], labelled[1]), place)
        elif letter := symbols.UNICODE_LETTERS.get(text) or LETTERS.get(text[1:]):
            name = "epsilon" if letter == "eps" and "epsilon" in self.defined else letter
            yield Token("name", name, place, font="var" * text.startswith(r"\var"))
        elif text[1:] in symbols.OPERATORS:
            yield Token("word", OTHER_NAMES.get(text[1:], text[1:]), place, font="command")
        else:
            yield from self._in_font(found)

    def _sized(self, size: re.Match[str]) -> Token:
        opens, found = size[0].endswith(("left", "l")), self._raw()
        sign = SIGNS.get(found[0], found[0]) if found else ""
        if size[0] == r"\left":
            self.sized.append(size.start())
        elif size[0] == r"\right":
            if not self.sized:
                raise InputError(r"this \right has no \left", size.start(), "Match the brackets.")
            self.sized.pop()
        sign = {"<": "⟨", ">": "⟩"}.get(sign, sign + "()"[not opens] if sign in ("|", "‖") else sign)
        if sign in ("{", "}") or sign not in (*symbols.CLOSERS, *symbols.CLOSERS.values()):
            fix = r"Put a bracket after it. For cases, use \begin{cases}."
            raise InputError(f"{size[0]} has no bracket that is read", size.start(), fix)
        return Token("sign", sign, size.start())

    def _letters(self, run: str, place: int) -> Iterator[Token]:
        """Each letter is a name, unless the run is a word of the language."""
        whole = _IDENTIFIER.match(self.source, place, self.end)
        for word in dict.fromkeys((whole[0] if whole else run, run)):
            after = self.source[place + len(word) : min(self.end, place + len(word) + 20)].lstrip()
            is_called = after.startswith(("(", r"\left(")) and (word in SIGNATURES or word in self.functions)
            is_option = word in OPTIONS and len(word) > 1 and re.match("=(?!=)", after)
            if len(word) > 1 and (is_option or is_called or word in FUNCTION_WORDS or word in OTHER_NAMES):
                self.position = place + len(word)
                yield Token("option" if is_option else "word", OTHER_NAMES.get(word, word), place)
                return
            if len(word) > 1 and (
                word in self.names or word in ("oo", "true", "false") or (word in LETTERS and len(word) > 2)
            ):
                self.position = place + len(word)
                yield Token("name", word if word in self.names else LETTERS.get(word, word), place)
                return
        is_subscript = self.source.endswith("_{", 0, place) and self.source.startswith("}", self.position)
        if not is_subscript and self._may_be_word(run):
            word = f"\\{run}" if run in LETTERS else rf"\mathrm{{{run}}}"
            fix = f"For a product, write: {' '.join(run[:40])}\nFor one word, write: {word[:60]}"
            raise InputError(f"{run[:40]} could be a word or a product of letters", place, fix)
        for offset, letter in enumerate(run):
            yield Token("name", letter, place + offset)

    def _may_be_word(self, run: str) -> bool:
        """A short run is a product if it cannot be spoken, or if the formula uses its letters elsewhere."""
        if run in LETTERS or len(run) > _LONGEST_PRODUCT or _INSIDE.search(run):
            return True
        if len(run) < 3 or not re.search("[aeiouAEIOU]", run):
            return False
        nearby = self.source[max(self.position - _NEARBY, 0) : self.position + _NEARBY]
        elsewhere = re.sub(rf"\\(?:text|operatorname)\{{[^}}]*|\\[A-Za-z]+|{run}|\b\w{{2,}}\(", "", nearby)
        is_called = self.source.startswith(("(", r"\left("), self.position)
        return sum(letter not in elsewhere for letter in run) + is_called >= 3

    def _in_font(self, command: re.Match[str]) -> Iterator[Token]:
        font, place = command[0], command.start()
        known = (symbols.TEXT_FONTS, symbols.WORD_FONTS, symbols.BOLD_FONTS, symbols.BOARD_FONTS)
        if not any(font in fonts for fonts in (*known, symbols.SCRIPT_FONTS, symbols.ACCENTS)):
            if font in symbols.ADVICE or not re.fullmatch(r"\\[A-Za-z]+", font):
                raise InputError(
                    f"{font!r} has no meaning here".replace("\\\\", "\\"), place, symbols.ADVICE.get(font, "")
                )
            fix = r"Write what it stands for. In a claim file, the paper's own \newcommand may define it."
            raise InputError(f"{font} is not a command that is read, and has no definition", place, fix)
        inside, start = self._argument(command)
        if font in symbols.TEXT_FONTS or font in symbols.WORD_FONTS:
            yield from self._words(font, inside, start)
            return
        after, end = self.position, self.end
        inner = _Lexer(self.source, start + len(inside), (), ())
        match list(inner.tokens(start)) if inside.count("{") < 3 else []:
            case [Token("number", "1") | Token("name", "I")] if (
                font in symbols.BOARD_FONTS or inside.strip() == "1"
            ):
                yield Token("sign", "𝟙", place)
            case [Token("name", letter)] if font in symbols.BOARD_FONTS and letter in "RZNCFEP":
                yield Token("word" if letter in "EP" else "set", letter, place)
            case [Token("number", "0") as zero] if font in symbols.BOLD_FONTS:
                yield zero
            case [Token("name", letter) as name] if font in symbols.ACCENTS:
                yield replace(name, text=f"{letter}_{symbols.ACCENTS[font]}", place=place)
            case [Token("name", letter)] if font not in symbols.BOARD_FONTS:
                yield Token("name", letter, place, font="bold" if font in symbols.BOLD_FONTS else "script")
            case [Token("name") as name, Token("sign", "_" | "^"), *rest] if font in symbols.BOLD_FONTS:
                self.position, self.end = start, start + len(inside)
                first, *rest = (token for found in iter(self._raw, None) for token in self._tokens(found))
                yield from (replace(first, font="bold"), *rest)
                self.position, self.end = after, end
            case _:
                raise InputError(
                    f"{font}{{{inside[:40]}}} is not read", place, "Use a plain letter, or a formula."
                )

    def _words(self, font: str, inside: str, start: int) -> Iterator[Token]:
        """Upright text: a word of the language, a name, or a phrase such as `for all`."""
        text = " ".join(re.sub(r"\\[,;: !]|~", " ", inside).replace(r"\_", "_").split())
        word = OTHER_NAMES.get(text, text.replace("arg m", "argm"))
        is_called = (
            self.source[self.position : self.position + 30]
            .lstrip()
            .startswith(("(", r"\left(", r"\mathopen"))
        )
        is_text = font in symbols.TEXT_FONTS
        if text.lower() in PHRASES or not _IDENTIFIER.fullmatch(word):
            yield from self._phrases(text, inside, start)
        elif word in FUNCTION_WORDS or word in ("E", "P", "Var") or (is_called and len(word) > 1):
            yield Token("word", word, start)
        elif word in OPTIONS and self.source.startswith("=", self.position):
            yield Token("option", word, start)
        elif word == "T" and not font.endswith("it"):
            yield Token("sign", "⊤", start)
        elif font.startswith(r"\op") or (
            is_text
            and word not in (*self.names, "true", "false", "d", "e")
            and not _RATES.fullmatch(word)
            and not re.search(r"_\{?\\\w+\{$", self.source[max(0, start - 20) : start])
        ):
            raise InputError(
                f"the word {word} is not read", start, rf"For a variable, write \mathit{{{word}}}."
            )
        else:
            yield Token("name", word, start)

    def _phrases(self, text: str, inside: str, start: int) -> Iterator[Token]:
        if "$" in inside and inside.count("{") < 3:
            yield from _Lexer(self.source, start + len(inside), self.defined, self.functions).tokens(start)
            return
        for found in re.finditer(rf"(?:{_PHRASE})(?![a-z])|[,.:]|(\S+)", text.lower()):
            if found[1]:
                fix = "Leave the words out, or use: for all, if, where, and, or, otherwise."
                raise InputError(f"the text “{text[:40]}” is not read", start, fix)
            yield Token("sign", PHRASES.get(found[0], found[0]), start)


def _with_rows(tokens: list[Token]) -> Iterator[Token]:
    """Outside cases, a new row goes on with the last one or states something more."""
    depth = 0
    for k, token in enumerate(tokens):
        depth += (token.sign == "cases") - (token.sign == "endcases")
        follows_row = k > 0 and tokens[k - 1].sign in ("&", "\\\\")
        if depth or token.sign not in ("&", "\\\\"):
            yield replace(token, gap=0) if follows_row and token.sign in ("+", "-") else token
        elif token.sign == "\\\\" and (ahead := [t for t in tokens[k + 1 : k + 4] if t.sign != "&"]):
            before, start = tokens[k - 1].sign, ahead[0].sign
            goes_on = (*symbols.RELATIONS, *symbols.CONNECTIVES, "+", "·", "*", "forall", "for", "where", ":")
            if start == "-" and tokens[k + 1].sign != "&" and before not in goes_on:
                fix = r"Put & before the minus sign to go on, or \land to state something more."
                raise InputError("this row could go on with the last one, or not", ahead[0].place, fix)
            if before not in (*goes_on, "-", ",") and start not in (*goes_on, "-", "."):
                yield Token("sign", symbols.NEW_ROW, token.place)


def _with_moduli(tokens: Iterator[Token], source: str) -> Iterator[Token]:
    """After `\\equiv`, any `mod` ends a congruence. After `=`, `\\mod` may."""
    relation = ""
    for token in tokens:
        if token.sign in (*symbols.RELATIONS, *symbols.CONNECTIVES, *"≡,:("):
            relation = token.sign
        if token.sign == "mod" and relation == "==" and source.startswith(r"\mod", token.place):
            fix = r"Write \pmod for a congruence, or \bmod for a remainder."
            raise InputError("this could be a congruence or a remainder", token.place, fix)
        yield replace(token, text="pmod") if (token.sign, relation) == ("mod", "≡") else token


def tokens(
    source: str, start: int, end: int, defined: Collection[str], functions: Collection[str]
) -> list[Token]:
    found = list(
        _with_rows(list(_with_moduli(_Lexer(source, end, defined, functions).tokens(start), source)))
    )
    while found and found[-1].sign in (".", ","):  # the sentence's own
        found.pop()
    return [*found, Token("end", "", end)]
