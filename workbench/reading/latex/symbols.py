"""What each command and word of LaTeX stands for."""

from ...checker.operators import FUNCTIONS
from ..greek import GREEK
from ..named import FORMULAS, OF_VECTORS, SYNONYMS


def _table(**spellings: str) -> dict[str, str]:
    return {each: plain for plain, listed in spellings.items() for each in listed.split()}


RELATIONS = ("<", "<=", "==", "!=", ">=", ">")
NEW_ROW = "new row"  # one that states something more
CONNECTIVES = ("and", "or", "not", "implies", "iff")
SIGNS = _table(
    **{
        "<=": r"\le \leq \leqslant \leqq ≤ ⩽",
        ">=": r"\ge \geq \geqslant \geqq ≥ ⩾",
        "<": r"\lt",
        ">": r"\gt",
    },
    **{"!=": r"\ne \neq ≠", "==": "=", "in": r"\in ∈", "notin": r"\notin ∉", "≡": r"\equiv", "∼": r"\sim"},
    **{"and": r"\land \wedge ∧", "or": r"\lor \vee ∨", "not": r"\lnot \neg ¬"},
    **{"implies": r"\implies \Rightarrow \Longrightarrow ⇒ ⟹", "->": r"\mapsto \longmapsto ↦"},
    **{"iff": r"\iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺", "→": r"\to \rightarrow \longrightarrow"},
    **{"forall": r"\forall ∀", "exists": r"\exists ∃", ":": r"\colon", "mid": r"\mid", ",": ";"},
    **{"·": r"\cdot \cdotp ⋅", "*": r"\times \ast ×", "/": r"\div ÷", "-": "− –", "^": "**"},
    **{"mod": r"\bmod \mod", "pmod": r"\pmod", "±": r"\pm", "∪": r"\cup", "∖": r"\setminus \backslash"},
    **{"...": r"\dots \ldots \cdots \dotsc \dotsb …", "oo": r"\infty ∞", "∅": r"\emptyset \varnothing"},
    **{r"\{": r"\lbrace", r"\}": r"\rbrace", "[": r"\lbrack", "]": r"\rbrack", "'": r"\prime ′"},
    **{"|": r"\vert", "‖": r"\| \Vert \parallel ∥", "|(": r"\lvert", "|)": r"\rvert"},
    **{"‖(": r"\lVert", "‖)": r"\rVert", "⟨": r"\langle", "⟩": r"\rangle", "⊤": r"\top \intercal"},
    **{"⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil", "star": r"\star"},
    **{"frac": r"\frac \dfrac \tfrac \cfrac \nicefrac", "binom": r"\binom \dbinom \tbinom"},
    **{
        "√": r"\sqrt",
        "(": "（",
        ")": "）",
        "over": r"\over",
        "choose": r"\choose",
        "↓": r"\downarrow",
        "↑": r"\uparrow",
    },
    **{":=": r"\triangleq \coloneqq", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "lim": r"\lim"},
)
PLAIN_SIGNS = {*SIGNS.values(), *"+()[]{}_!&,.", "..", "\\\\"}
CLOSERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", "⌊": "⌋", "⌈": "⌉", "⟨": "⟩", "|(": "|)", "‖(": "‖)"}
LETTERS = {
    **{name: name for name in (*GREEK, "ell") if name != "eps"},
    **{f"var{name}": name for name in ("phi", "theta", "rho", "sigma")},
    **{"epsilon": "eps", "varepsilon": "eps"},
}
UNICODE_LETTERS = {letter: LETTERS.get(name, name) for name, letter in GREEK.items()} | {
    "ϵ": "eps",
    "ℓ": "ell",
}
# The commands that LaTeX itself has for functions. Any other needs \operatorname.
OPERATORS = (
    *("exp", "log", "ln", "min", "max", "inf", "sup", "sin", "cos", "tan", "cot", "sec", "csc"),
    *("sinh", "cosh", "tanh", "coth", "arcsin", "arccos", "arctan", "arg", "argmin", "argmax", "Pr"),
)
FUNCTION_WORDS = {*FUNCTIONS, *FORMULAS, *SYNONYMS, *OF_VECTORS, *OPERATORS, "all", "any", "least"} - {
    "gamma"
}
OTHER_NAMES = {
    "ln": "log",
    "VCdim": "vc",
    "VC": "vc",
    "VCDim": "vc",
    "Ldim": "ldim",
    "ReLU": "relu",
    "Pr": "P",
}
PHRASES = {
    **dict.fromkeys(("for all", "for any", "for every", "for each", "forall"), "forall"),
    **dict.fromkeys(("there exists", "there is", "exists"), "exists"),
    **dict.fromkeys(("such that", "s.t.", "with", "where"), "where"),
    **dict.fromkeys(("if", "when", "whenever"), "if"),
    **dict.fromkeys(("otherwise", "else", "o.w.", "o/w"), "else"),
    **{"if and only if": "iff", "then": "implies", "it holds that": ",", "we have": ","},
    **{word: word for word in (*CONNECTIVES, "for", "in")},
}
TEXT_FONTS = (r"\text", r"\textrm", r"\textnormal", r"\mbox", r"\textit", r"\textup", r"\textsf")
WORD_FONTS = (r"\mathrm", r"\mathit", r"\mathsf", r"\operatorname", r"\operatorname*")
BOLD_FONTS = (r"\mathbf", r"\boldsymbol", r"\bm", r"\vec", r"\pmb", r"\textbf")
BOARD_FONTS = (r"\mathbb", r"\mathbbm", r"\mathds", r"\Bbb")
SCRIPT_FONTS = (r"\mathcal", r"\mathscr", r"\mathfrak")
ACCENTS = _table(hat=r"\hat \widehat", bar=r"\bar \overline", tilde=r"\tilde \widetilde")
GAPS = {r"\,": 1, r"\;": 2, r"\:": 2, "\\ ": 2, "\\\n": 2, "~": 2, r"\enspace": 2}
GAPS |= dict.fromkeys((r"\quad", r"\qquad", "$", r"\(", r"\)", r"\[", r"\]"), 3)
# These change only how a formula looks.
UNSEEN = (
    *(r"\!", r"\displaystyle", r"\textstyle", r"\limits", r"\nolimits", r"\nonumber", r"\notag", r"\middle"),
    *(r"\mathop", r"\ensuremath", r"\xspace", r"\relax", r"\qedhere"),
    *(f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "m")),
)
DISPLAYS = (
    "equation",
    "align",
    "aligned",
    "gather",
    "gathered",
    "multline",
    "split",
    "eqnarray",
    "displaymath",
)
ADVICE = {
    **dict.fromkeys(
        (r"\approx", r"\lesssim", r"\gtrsim", r"\ll", r"\gg", r"\simeq", r"\propto", r"\asymp"),
        r"It has no exact meaning. State the constant, with \le or \ge.",
    ),
    **dict.fromkeys((r"\stackrel", r"\overset"), r"Write the relation alone, as = or \le."),
    r"\nabla": r"Write \frac{d}{dx} before a term in x.",
    r"\lg": r"Write \log_2 or \log_{10}.",
    "%": r"For a remainder, write \bmod. Leave a comment out.",
}
