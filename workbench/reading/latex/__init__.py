"""LaTeX is translated into the plain language, which the one grammar then reads. Nothing is dropped."""

import re

STRING = re.compile(r""""[^"\n]*(?:""[^"\n]*)*"|“[^”\n]*”|(?<![\w')}])'[^'\n]*'""")
# No plain text has any of these.
SIGN = re.compile(r"[\\$]|\^\{|_\{\w*[-+,] ?\w")


def without_strings(source: str) -> str:
    """The text with its places kept."""
    return STRING.sub(lambda found: '"' * len(found[0]), source)


def is_latex(source: str) -> bool:
    return bool(SIGN.search(source) and SIGN.search(without_strings(source)))
