"""Random formulas, each with its value by mpmath or NumPy and one of the ways in which people type it.

Nothing here uses the workbench. Only the reach of an operator is on trial, so an integral, a derivative,
a limit and a real variable have finite stand-ins, which the evaluator of readings shares.
"""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from mpmath import mp, mpf
from scipy import special

IFF, IMPLIES, OR, AND, NOT, RELATION, SUM, PRODUCT, PREFIX, POWER, ATOM = range(11)
REAL_LINE = [mpf(k) / 2 for k in range(-3, 6)]
STEP, SLACK = mpf(1) / 8, mpf(10) ** -11
FREE = {"x": mpf(7) / 11, "y": mpf(-13) / 7, "alpha": mpf(17) / 13, "c_1": mpf(5) / 17, "n": mpf(3)}
LATEX_RELATIONS = {
    "<": r"< \lt",
    "<=": r"\le \leq \leqslant",
    "==": "=",
    "!=": r"\ne \neq \not=",
    ">=": r"\ge \geq",
}
PLAIN_RELATIONS = {"<": "<", "<=": "<= ≤", "==": "==", "!=": "!= ≠", ">=": ">= ≥"}


def term_of_sequence(index):
    return mp.sin(3 * index + 1)


def compare(sign, left, right):
    side = 0 if abs(left - right) < SLACK else 1 if left > right else -1
    return side in {"<": [-1], "<=": [-1, 0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}[sign]


def floor(number):
    return mp.floor(number + SLACK)


def integral(function, low, high):
    return function(low + STEP) + 2 * function(high - STEP)


def derivative(function, point):
    return function(point + STEP) - 2 * function(point)


def limit(function, point, side=2):
    return function(point + side * STEP)


class Written(NamedTuple):
    text: str
    level: int
    value: Callable  # of the values of the names
    is_open: bool = False  # it ends in an operator that would take in a further factor


def lifted(function, *parts):
    return lambda names: function(*(part.value(names) for part in parts))


def of(body, name, names):
    return lambda value: body.value(names | {name: value})


class Writer:
    """It leaves out the brackets that precedence allows. A careful one keeps them, and spells plainly."""

    def __init__(self, chance, is_latex, is_careful):
        self.chance, self.is_latex, self.is_careful = chance, is_latex, is_careful

    def pick(self, latex, plain):
        ways = latex if self.is_latex else plain
        return ways[0] if self.is_careful else self.chance.choice(ways)

    def fill(self, latex, plain, *texts):
        return re.sub("#([1-4])", lambda found: str(texts[int(found[1]) - 1]), self.pick(latex, plain))

    def held(self, part, level, may_be_open=False):
        is_safe = part.level == ATOM or not self.is_careful
        if is_safe and part.level >= level and (may_be_open or not part.is_open):
            return part
        text = self.fill(
            [r"\left(#1\right)", "(#1)", "(#1)", r"\bigl(#1\bigr)"], ["(#1)", "( #1 )"], part.text
        )
        return Written(text, ATOM, part.value)

    def number(self, depth, indices="", reals=""):
        if depth <= 0:
            return self.leaf(indices, reals)
        kinds = [self.sum, self.product, self.product, self.quotient, self.power, self.function, self.fence]
        kind = self.chance.choice([*kinds, self.sum, self.choice, self.loop, self.loop, self.of_calculus])
        return kind(
            lambda i="", r="": self.number(depth - self.chance.choice([1, 1, 2]), indices + i, reals + r)
        )

    def leaf(self, indices, reals):
        name = self.chance.choice([*FREE, "2", "3", "12", "0.5", *(3 * (indices + reals))])
        if name[0].isdigit():
            return Written(name, ATOM, lambda _: mpf(name))
        if name in indices and (kind := self.chance.randrange(5)) < 3:
            spellings, function = [
                ((["b_#1", "b_{#1}"], ["b[#1]", "b_#1", "b_{#1}"]), term_of_sequence),
                ((["b_{#1+1}"], ["b[#1 + 1]"]), lambda k: term_of_sequence(k + 1)),
                ((["#1! "], ["factorial(#1)", "#1! "]), mp.factorial),
            ][kind]
            return Written(
                self.fill(*spellings, name), POWER if kind == 2 else ATOM, lambda v: function(v[name])
            )
        spellings = {"alpha": ([r"\alpha ", "α"], ["alpha"]), "c_1": (["c_1", "c_{1}"], ["c_1", "c_{1}"])}
        return Written(self.pick(*spellings.get(name, ([name], [name]))), ATOM, operator.itemgetter(name))

    def sum(self, make):
        left, right, sign = (
            self.held(make(), SUM, True),
            self.held(make(), PRODUCT, True),
            self.chance.choice("+-n"),
        )
        if sign == "n":
            return Written(f"-{right.text}", SUM, lifted(operator.neg, right), right.is_open)
        text = self.fill(["#1 #2 #3", "#1#2#3"], ["#1 #2 #3", "#1#2#3"], left.text, sign, right.text)
        return Written(
            text, SUM, lifted(operator.add if sign == "+" else operator.sub, left, right), right.is_open
        )

    def product(self, make):
        left, right = self.held(make(), PRODUCT), self.held(make(), PREFIX, True)
        can_touch = not right.text[0].isdigit()
        is_factor = can_touch and re.search(r"(\b[0-9]+|[)²|])$", left.text) and right.text[0] not in "[e"
        latex = [r" \cdot ", r" \times ", *["", " ", r"\,"] * 2 * can_touch]
        sign = self.pick(latex, ["*", " * ", "·", "×", *["", " "] * 2 * bool(is_factor)])
        return Written(
            left.text + sign + right.text, PRODUCT, lifted(operator.mul, left, right), right.is_open
        )

    def quotient(self, make):
        top, bottom = make(), make()
        value = lifted(operator.truediv, top, bottom)
        if self.is_latex and self.chance.random() < 0.6:
            ways = [r"\frac{#1}{#2}", r"\tfrac {#1} {#2}", r"{#1 \over #2}"]
            ways += [r"\frac #1#2"] * 3 * (len(top.text) == len(bottom.text) == 1)
            return Written(self.fill(ways, [], top.text, bottom.text), POWER, value)
        if self.is_latex and bottom.level == PRODUCT and not self.is_careful:
            bottom = Written(f"{{{bottom.text}}}", ATOM, bottom.value)
        top, bottom = self.held(top, PRODUCT), self.held(bottom, PREFIX, True)
        text = self.fill(["#1/#2", r"#1 \div #2"], ["#1/#2", "#1 ÷ #2"], top.text, bottom.text)
        return Written(text, PRODUCT, value, bottom.is_open)

    def power(self, make):
        base, count = self.held(make(), ATOM), self.chance.choice([2, 2, 3, -1, None])
        if count:
            raised = {2: "#1²", 3: "#1³", -1: "#1⁻¹"}[count]
            text = self.fill(
                ["#1^{#2}", *["#1^#2"] * (count > 0)], ["#1^#2", "#1**#2", raised], base.text, count
            )
            return Written(text, POWER, lifted(lambda number: number**count, base))
        exponent = make()
        latex, plain = (
            [r"\exp(#1)", "e^{#1}", r"\exp\{#1\}", r"\mathrm{e}^{#1}"],
            ["exp(#1)", "e^#2", "e**#2"],
        )
        text = self.fill(latex, plain, exponent.text, self.held(exponent, POWER).text)
        return Written(text, POWER, lifted(lambda number: mp.exp(moderate(number)), exponent))

    def function(self, make):
        latex, plain, function = self.chance.choice(
            [
                ([r"\sin"], ["sin"], mp.sin),
                ([r"\tanh", r"\operatorname{tanh}"], ["tanh"], mp.tanh),
                ([r"\cos^2", r"\cos^{2}"], ["cos^2", "cos²"], lambda number: mp.cos(number) ** 2),
                ([r"\log", r"\ln", r"\log_e"], ["log", "ln"], mp.log),
                ([r"\log_{2}", r"\log_2"], ["log2"], lambda number: mp.log(number, 2)),
            ]
        )
        name, inside = self.pick(latex, plain), make()
        value = lifted(lambda number: real(function(moderate(number))), inside)
        is_simple = inside.level >= PREFIX or re.fullmatch("[0-9]*[a-z]+", inside.text)
        if (
            self.is_latex
            and is_simple
            and not self.is_careful
            and not re.match(r"\\left|\\big|[({\[]", inside.text)
        ):
            return Written(f"{name} {inside.text}", PREFIX, value, True)
        return Written(
            self.fill(["#1(#2)", r"#1\left(#2\right)"], ["#1(#2)"], name, inside.text), POWER, value
        )

    def fence(self, make):
        latex, plain, function = self.chance.choice(
            [
                ([r"\lvert #1 \rvert ", "|#1|", r"\left|#1\right|"], ["abs(#1)", "|#1|"], abs),
                ([r"\lfloor #1 \rfloor "], ["floor(#1)", "⌊#1⌋"], floor),
                ([r"\left\lceil #1 \right\rceil "], ["ceil(#1)", "⌈#1⌉"], lambda a: -floor(-a)),
                ([r"\sqrt{#1}"], ["sqrt(#1)", "√(#1)"], lambda a: real(mp.sqrt(a))),
                ([r"\sqrt[3]{#1}"], ["odd_root(#1, 3)"], lambda a: mp.sign(a) * mp.cbrt(abs(a))),
                (
                    [r"\max(0, #1)", "(#1)_+", "(#1)^{+}"],
                    ["relu(#1)", "(#1)_+", "(#1)₊"],
                    lambda a: max(a, 0),
                ),
                ([r"\min(#1, y)", r"\min\{#1, y\}"], ["min(#1, y)"], lambda a: min(a, FREE["y"])),
                ([r"((#1) \bmod 3)"], ["((#1) % 3)"], lambda a: a - 3 * floor(a / 3)),
            ]
        )
        return Written(self.fill(latex, plain, (inside := make()).text), ATOM, lifted(function, inside))

    def choice(self, make):
        test, one, other = self.comparison(make), make(), make()
        if self.chance.random() < 0.5:
            latex = [r"\mathbb{1}[#1]", r"\mathbf{1}\{#1\}", r"\mathbb{1}_{\{#1\}}", r"\mathbb{I}(#1)"]
            return Written(
                self.fill(latex, ["1[#1]", "(1 if #1 else 0)"], test.text), POWER, lifted(mpf, test)
            )
        latex = [
            r"\begin{cases} #2 & #1 \\ #3 & \text{otherwise} \end{cases}",
            r"\begin{cases} #2, & \text{if } #1, \\ #3, & \text{else.} \end{cases}",
        ]
        text = self.fill(latex, ["(#2 if #1 else #3)"], test.text, one.text, other.text)
        return Written(text, POWER, lambda names: (one if test.value(names) else other).value(names))

    def loop(self, make):
        kind, index = self.chance.choice(["sum", "sum", "prod", "max", "min"]), self.chance.choice("ijk")
        low, high, body = self.chance.choice([0, 1]), self.chance.choice("23n"), make(i=index)
        ranges = [
            "_{#1=#2}^{#3}",
            "_{#1 = #2}^#3 ",
            "^{#3}_{#1=#2}",
            r"\limits_{#1=#2}^{#3}",
            r"_{#2 \le #1 \le #3}",
        ]
        ranges += [r"_{#1 \in \{#2, \dots, #3\}}", r"_{#2 \leq #1 < #3 + 1}", *[r"_{#1 \in [#3]}"] * low]
        over = self.fill(ranges, ["for #1 in #2..#3", "for #1 ∈ #2 .. #3"], index, low, high)
        join = {"sum": mp.fsum, "prod": mp.fprod, "max": max, "min": min}[kind]

        def value(names):
            return join(map(of(body, index, names), range(low, int(names.get(high, high)) + 1)))

        if not self.is_latex:
            return Written(f"{kind}({body.text} {over})", ATOM, value)
        return Written(f"\\{kind}{over} {self.held(body, PRODUCT, True).text}", PREFIX, value, True)

    def of_calculus(self, make):
        kind, name = self.chance.randrange(4), self.chance.choice("st")
        body = make(r=name)
        latex, plain, value = [
            (
                [r"\int_{0}^{2} #2 \, d#1", r"\int_0^2 #3 \,\mathrm{d}#1"],
                ["integral(#3 for #1 in 0..2)"],
                lambda names: integral(of(body, name, names), 0, 2),
            ),
            (
                [r"\sup_{#1 \in [0, 1]} #2", r"\max_{0 \le #1 \le 1} #2", r"\sup_{#1 \in [0,1]} \{#3\}"],
                ["sup(#1 where 0 <= #1 <= 1: #3)"],
                lambda names: max(map(of(body, name, names), [0, mpf(1) / 2, 1])),
            ),
            (
                [r"\lim_{#1 \to 1^+} #2", r"\lim_{#1 \downarrow 1} #2"],
                ['limit(#1 -> #3, 1, side="right")'],
                lambda names: limit(of(body, name, names), 1, 1),
            ),
            (
                [r"\frac{d}{dx} #2", r"\frac{\mathrm{d}}{\mathrm{d}x} #2"],
                ["derivative(x -> #3, x)"],
                lambda names: derivative(of(body, "x", names), names["x"]),
            ),
        ][kind]
        if kind == 3:
            body = make()
        text = self.fill(latex, plain, name, self.held(body, PRODUCT, True).text, body.text)
        return Written(text, PREFIX, value, True) if self.is_latex else Written(text, ATOM, value)

    def comparison(self, make):
        sides = [make() for _ in range(self.chance.choice([2, 2, 3]))]
        signs = [self.chance.choice(list(PLAIN_RELATIONS)) for _ in sides[1:]]
        spelled = (self.pick(LATEX_RELATIONS[sign].split(), PLAIN_RELATIONS[sign].split()) for sign in signs)
        text = sides[0].text + "".join(
            f" {sign} {side.text}" for sign, side in zip(spelled, sides[1:], strict=True)
        )
        return Written(
            text, RELATION, lifted(lambda *values: all(map(compare, signs, values, values[1:])), *sides)
        )

    def statement(self, depth, reals=""):
        if depth <= 0:
            return self.comparison(lambda: self.number(self.chance.randrange(2), reals=reals))
        if (kind := self.chance.randrange(7)) > NOT:
            return self.quantified(depth, reals)
        left, right = (self.statement(depth - self.chance.choice([1, 2]), reals) for _ in "lr")
        if kind == NOT:
            right = self.held(right, NOT, True)
            text = self.fill([r"\lnot #1", r"\neg #1"], ["not #1", "¬#1"], right.text)
            return Written(text, NOT, lifted(operator.not_, right), right.is_open)
        latex, plain, function = [
            ([r"\iff", r"\Leftrightarrow", r"\text{ if and only if }"], ["iff", "⇔"], operator.eq),
            ([r"\implies", r"\Rightarrow", r"\to"], ["implies", "⇒"], operator.le),
            ([r"\lor", r"\vee", r"\text{ or }"], ["or", "∨"], operator.or_),
            ([r"\land", r"\wedge", r"\text{ and }"], ["and", "∧"], operator.and_),
        ][kind]
        left, right = (self.held(part, kind + (kind <= IMPLIES), part is right) for part in (left, right))
        text = f"{left.text} {self.pick(latex, plain)} {right.text}"
        return Written(text, kind, lifted(function, left, right), right.is_open)

    def quantified(self, depth, reals, is_whole=False):
        name, is_universal = self.chance.choice("uvw"), is_whole or self.chance.random() < 0.5
        latex, plain, members = self.chance.choice(
            [
                ([r"#1 \in \mathbb{R}", "#1"], ["#1", "#1 ∈ ℝ"], REAL_LINE),
                (
                    ["#1 > 0", r"#1 \in (0, \infty)", r"#1 \in \mathbb{R}_{>0}"],
                    ["#1 where #1 > 0"],
                    REAL_LINE[4:],
                ),
                (
                    [r"#1 \in (0, 1]", r"0 < #1 \le 1"],
                    ["#1 where 0 < #1 <= 1", "#1 where #1 > 0, #1 ≤ 1"],
                    [0.5, 1],
                ),
                ([r"#1 \in \mathbb{Z} \setminus \{0\}"], ["#1 in Z where #1 != 0"], [-1, 1, 2]),
                ([r"#1 \in \{-1, 1\}", r"#1 \in \{\pm 1\}"], ["#1 in {-1, 1}"], [-1, 1]),
                ([r"#1 \in \{1, 2, \dots, n\}", r"#1 \in [n]"], ["#1 in 1..n"], [1, 2, 3]),
            ]
        )
        head, body = self.fill(latex, plain, name), self.statement(depth - 1, reals + name)
        if self.is_careful and body.level <= IMPLIES:  # one side may lack the variable
            body = Written(f"({body.text}) and 0 < 1", AND, body.value)
        ways = [r"\#1 #2: #3", r"\#1 #2 \colon #3", r"\#1 #2, \; #3", r"\#1 #2 \quad #3"]
        if is_whole and not re.search("forall|exists", body.text):
            ways = [r"#3 \quad \forall #2", r"#3 \text{ for all } #2", r"#3, \quad #2", r"#3 \qquad (#2)"]
        word, sign, join = ("forall", "∀", all) if is_universal else ("exists", "∃", any)
        text = self.fill(ways, ["#1 #2: #3", "#4#2: #3"], word, head, body.text, sign)
        return Written(
            text, NOT, lambda names: join(list(map(of(body, name, names), map(mpf, members)))), True
        )

    def vector(self, depth, length):
        if depth <= 0:
            name = self.chance.choice("uv")
            return Written(name, ATOM, operator.itemgetter(name))
        one, other = (self.vector(depth - self.chance.choice([1, 2]), length) for _ in "lr")
        scale = self.held(self.of_vectors(depth - 2, length), PRODUCT)
        latex, plain, level, function = self.chance.choice(
            [
                (["#1 + #2"], ["#1 + #2"], SUM, lambda a, b, c: a + b),
                (["#1 - #2"], ["#1 - #2"], SUM, lambda a, b, c: a - b),
                (["-#2"], ["-#2"], SUM, lambda a, b, c: -b),
                ([r"#3 \times #4", "#3 #4"], ["#3*#4"], PRODUCT, lambda a, b, c: c * b),
                ([r"\frac{#2}{3}", "#4/3"], ["#4/3"], PRODUCT, lambda a, b, c: b / 3),
                ([r"\operatorname{softmax}(#2)"], ["softmax(#2)"], ATOM, lambda a, b, c: special.softmax(b)),
                ([r"\mathrm{sorted}(#2)"], ["sorted(#2)"], ATOM, lambda a, b, c: np.sort(b)),
            ]
        )
        parts = one.text, self.held(other, PRODUCT).text, scale.text, self.held(other, ATOM).text
        return Written(self.fill(latex, plain, *parts), level, lifted(function, one, other, scale))

    def of_vectors(self, depth, length):
        if depth < 0:
            return self.chance.choice(
                [Written("2", ATOM, lambda _: 2), Written("x", ATOM, lambda v: float(v["x"]))]
            )
        one, other = (self.vector(depth - self.chance.choice([0, 1]), length) for _ in "lr")
        rows = np.array([[self.chance.randrange(-9, 9) for _ in range(3)] for _ in range(3)])
        norm = np.linalg.norm
        latex, plain, function = self.chance.choice(
            [
                (
                    [r"\langle #1, #2 \rangle ", r"#3^\top #4", "#3^T #4", r"#3 \cdot #4"],
                    ["dot(#1, #2)", "⟨#1, #2⟩", "#3ᵀ#4", "#3·#4", "#3^T*#4"],
                    np.dot,
                ),
                (
                    [r"\lVert #1 \rVert ", r"\|#1\|", r"\left\|#1\right\|_2", "||#1||"],
                    ["norm(#1)", "‖#1‖"],
                    lambda a, b: norm(a),
                ),
                (
                    [r"\lVert #1 \rVert_2^2", r"\|#1\|^2_2", r"\|#1\|^{2}"],
                    ["norm(#1)^2", "‖#1‖²"],
                    lambda a, b: a @ a,
                ),
                (
                    [r"\lVert #1 \rVert_1", r"\|#1\|_{1}"],
                    ["norm(#1, 1)", "‖#1‖₁", "‖#1‖_1"],
                    lambda a, b: norm(a, 1),
                ),
                ([r"\lVert #1 \rVert_3^2", r"\|#1\|^2_3"], ["norm(#1, 3)^2"], lambda a, b: norm(a, 3) ** 2),
                ([r"\lVert #1 \rVert_\infty "], ["norm(#1, oo)", "‖#1‖∞"], lambda a, b: norm(a, np.inf)),
                (
                    [r"\max(#1)", r"\max_{1 \le i \le L} #3_i"],
                    ["max(#1)", "max(#3[i] for i in 1..L)"],
                    lambda a, b: a.max(),
                ),
                (
                    [r"\sum_{i=1}^{L} #3_i \cdot #4_{L+1-i}"],
                    ["sum(#3[i]*#4[L + 1 - i] for i in 1..L)"],
                    lambda a, b: a @ b[::-1],
                ),
                (
                    [r"\prod_{j \in [L]} #3_j"],
                    ["prod(#1)", "prod(#3[j] for j in 1..L)"],
                    lambda a, b: a.prod(),
                ),
                (["#3_2", "#3_{2}"], ["#3[2]"], lambda a, b: a[1]),
                ([r"\mathrm{logsumexp}(#1)"], ["logsumexp(#1)"], lambda a, b: special.logsumexp(a)),
                ([r"#4_{\argmax(#1)}"], ["#4[argmax(#1)]"], lambda a, b: b[np.argmax(a.round(9))]),
                ([r"\mathbb{1}[#1 = #2]"], ["1[#1 == #2]"], lambda a, b: float(np.allclose(a, b, 0, 1e-11))),
                (
                    [r"\sum_{i=1}^3 \sum_{j=1}^3 #3_i \cdot (M)_{i-1,j-1} #4_j"],
                    ["sum(#3[i]*M[i - 1][j - 1]*#4[j] for i in 1..3 for j in 1..3)"],
                    lambda a, b: a @ rows @ b,
                ),
            ]
        )
        parts = one.text, other.text, self.held(one, ATOM).text, self.held(other, ATOM).text
        latex, plain = (
            [re.sub(r"\bL\b", length, way).replace("M", str(rows.tolist())) for way in ways]
            for ways in (latex, plain)
        )
        text = self.fill(latex, plain, *parts)
        return Written(
            text, PRODUCT, lifted(function, one, other), text.startswith((r"\sum", r"\prod", r"\max_"))
        )


def real(number):
    if not isinstance(number, mpf) or not mp.isfinite(number):
        raise ArithmeticError
    return number


def moderate(number):
    if abs(number) > 50:
        raise ArithmeticError
    return number
