"""A result as LaTeX to paste into a paper: the statement, the argument, and trees in TikZ."""

from collections.abc import Iterator, Sequence

from ..checker.terms import Term, Text
from ..results.result import Result
from .latex import Latex, escaped, latex
from .phrases import remarks, statement
from .sentences import with_formulas
from .tables import Table, Tree, exhibits

_TREE_WIDTH_MM = 120
_TABLE_CHARACTERS = 70  # a wider table becomes a list
_DEEPEST_LIST = 3  # LaTeX nests itemize four deep


def _sentence(text: str) -> str:
    return "".join(f"${latex(p)}$" if isinstance(p, Term) else escaped(p) for p in with_formulas(text))


def _displayed(formulas: Sequence[str]) -> Iterator[str]:
    for position, formula in enumerate(formulas, start=1):
        yield rf"\[ {formula}{'.' if position == len(formulas) else ','} \]"


def _statement(result: Result) -> Iterator[str]:
    said, is_open = statement(result), result.status == "unknown"
    yield rf"\paragraph{{{'Open question' if is_open else 'Claim'}.}}"
    if said.definitions:
        yield "Let"
        yield from _displayed([Latex().definition(*definition) for definition in said.definitions.items()])
    yield "Consider" if is_open else "Then" if said.definitions else "We have"
    yield from _displayed([*map(latex, said.assertions)] or [latex(Text(result.query))])


def _steps(result: Result) -> Iterator[str]:
    level = -1
    for line in result.explanation:
        depth = min(line.depth, level + 1, _DEEPEST_LIST)
        yield from [r"\begin{itemize}"] * (depth - level) + [r"\end{itemize}"] * (level - depth)
        label = rf"\emph{{{_sentence(line.label)}:}} " if line.label else ""
        yield rf"\item {label}{_sentence(line.text)}"
        level = depth
    yield from [r"\end{itemize}"] * (level + 1)


def table_lines(table: Table) -> Iterator[str]:
    if sum(table.widths) <= _TABLE_CHARACTERS:
        yield rf"\begin{{center}}\begin{{tabular}}{{{'l' * len(table.widths)}}}"
        yield " & ".join(map(_sentence, table.columns)) + r" \\ \hline"
        yield from (r"\relax " + " & ".join(map(_sentence, row)) + r" \\" for row in table.rows)
        yield r"\end{tabular}\end{center}"
    elif table.rows:
        yield r"\begin{itemize}"
        for row in table.rows:
            cells = zip(table.columns, row, strict=False)
            yield r"\item " + r" \newline ".join(
                rf"\emph{{{_sentence(name)}:}} {_sentence(cell)}" for name, cell in cells
            )
        yield r"\end{itemize}"
    if table.left_out:
        yield rf"\ldots{{}} and {table.left_out} more."


def _branches(tree: Tree, level: int) -> Iterator[str]:
    indent = "  " * (level + 1)
    for label, child in enumerate(tree.children):
        text = r" \\ \relax ".join(map(_sentence, child.lines))
        yield rf"{indent}child {{node[{'point' if child.children else 'leaf'}] {{{text}}}"
        yield from _branches(child, level + 1)
        yield rf"{indent}  edge from parent node[answer] {{{label}}}}}"


def _tree(tree: Tree) -> Iterator[str]:
    yield r"\begin{center}\begin{tikzpicture}[level distance=12mm,"
    yield r"  point/.style={draw, rounded corners, align=center},"
    fit = r"font=\scriptsize, anchor=north" if tree.depth < 4 else r"font=\tiny, rotate=-90, anchor=west"
    yield rf"  leaf/.style={{{fit}, align=center, inner sep=1pt}},"
    yield r"  answer/.style={font=\scriptsize, fill=white, inner sep=1pt},"
    for level in range(1, tree.depth + 1):
        yield rf"  level {level}/.style={{sibling distance={_TREE_WIDTH_MM / 2**level:g}mm}},"
    yield "]"
    yield rf"\node[point] {{{_sentence(tree.text)}}}"
    yield from _branches(tree, 0)
    yield r";\end{tikzpicture}\end{center}"


def argument(result: Result, whole: bool = False) -> str:
    shown = list(exhibits(result, whole))
    packages = "amsmath,amssymb" + ",tikz" * any(isinstance(exhibit, Tree) for _, exhibit in shown)
    lines = [rf"% \usepackage{{{packages}}}", *_statement(result)]
    if result.explanation or shown:
        lines += [r"\paragraph{Argument.}\leavevmode", *_steps(result)]
    for caption, exhibit in shown:
        drawn = table_lines(exhibit) if isinstance(exhibit, Table) else _tree(exhibit)
        lines += [rf"\noindent {escaped(caption.capitalize())}", *drawn]
    lines += [rf"\par\noindent {_sentence(remark)}" for remark in remarks(result)]
    if result.rests_on:
        lines.append(rf"\par\noindent\emph{{Rests on:}} {escaped(', '.join(result.rests_on))}.")
    return "\n".join(lines)
