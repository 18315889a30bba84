"""A result as HTML, for notebooks and reports. It holds no script, and users' text is escaped."""

from collections.abc import Iterator
from html import escape

from ..checker.terms import Term
from ..results.result import Result
from .arguments.outline import facts
from .mathml import MathML, math_element, mathml
from .phrases import Names, decimals, remarks, shortened, statement
from .sentences import with_formulas
from .tables import Table, Tree, exhibits
from .terminal import printable

_LONGEST_FORMULA = 2000  # characters; a longer one is data, and is shown as text
# A formula that is not proved must not read as if it were.
_LEADS = {"refuted": "it is false that ", "unknown": "still open: ", "undefined": "no value: "}


def text(typed: str) -> str:
    return escape(printable(typed))


def sentence(said: str) -> str:
    pieces = with_formulas(shortened(said, _LONGEST_FORMULA))
    return "".join(mathml(piece) if isinstance(piece, Term) else text(piece) for piece in pieces)


def _formula(term: Term, name: str | None = None) -> str:
    """A browser breaks no formula, so the quantifiers of a statement stand in words before it."""
    if len(typed := str(term)) > _LONGEST_FORMULA:
        return f"<code>{text(shortened(typed if name is None else f'{name} = {typed}'))}</code>"
    if name is not None:
        return math_element(MathML().definition(name, term), large=True)
    opening, body = MathML().in_words(term, math_element)
    return f"{opening} {mathml(body, large=True)}".strip()


def formulas(result: Result, names: Names = ()) -> str:
    said = statement(result, as_asked=True, names=names)
    asserted = _LEADS.get(result.status, "") + " and ".join(map(_formula, said.assertions))
    given = " and ".join(_formula(meaning, name) for name, meaning in said.definitions.items())
    setting = (math_element(clause, large=True) for clause in MathML().clauses(said.setting))
    return ",&ensp;".join((f"{asserted}&ensp;for&ensp;{given}" if given else asserted, *setting))


def _table(table: Table) -> str:
    rows = [("th", table.columns), *(("td", row) for row in table.rows)]
    lines = ("".join(f"<{tag}>{sentence(cell)}</{tag}>" for cell in row) for tag, row in rows)
    rest = f"<p>… and {table.left_out:,} more</p>" if table.left_out else ""
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>{rest}"


def _tree(tree: Tree) -> str:
    items = "".join(f"<li>{label} → {_tree(child)}</li>" for label, child in enumerate(tree.children))
    return sentence(tree.text) + (f'<ul style="list-style: none; margin: 0">{items}</ul>' if items else "")


def argument(result: Result) -> Iterator[str]:
    if about := decimals(result):
        yield f"<div>about {text(about)}</div>"
    for line in result.explanation:
        label = f"<em>{sentence(line.label)}:</em> " if line.label else ""
        hanging = f"margin-left: {1 + 1.5 * line.depth:g}em; text-indent: -1em"
        yield f'<div style="{hanging}">{label}{sentence(line.text)}</div>'
    for caption, exhibit in exhibits(result):
        yield f"<div>{text(caption)}</div>"
        yield _table(exhibit) if isinstance(exhibit, Table) else f"<div>{_tree(exhibit)}</div>"
    yield from (f"<div><em>{text(name)}:</em> {sentence(words)}</div>" for name, words in facts(result))
    yield from (f"<div>{sentence(remark)}</div>" for remark in remarks(result))


def notebook_cell(result: Result) -> str:
    status = ", ".join(filter(None, (result.status, result.shows.get("verdict"))))
    basis = f'<div style="opacity: 0.7">rests on: {text(", ".join(result.rests_on))}</div>'
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><strong>{text(status)}</strong>&emsp;{formulas(result)}</p>"
        f'<div style="margin-left: 1.5em">{"".join(argument(result))}{basis * bool(result.rests_on)}</div>'
        "</div>"
    )
