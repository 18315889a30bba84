"""A result as LaTeX to paste into a paper: the statement, the argument, and trees in TikZ."""

import functools
from collections.abc import Callable, Iterator

from ..checker.terms import Term, Text
from ..results.result import Result
from .arguments.outline import facts
from .latex import Breakable, Latex, escaped
from .phrases import remarks, statement
from .sentences import with_formulas
from .tables import Table, Tree, exhibits

_TREE_WIDTH_MM = 120
_TABLE_CHARACTERS = 70  # a wider table becomes a list
_LONGEST_DISPLAY = 110  # characters; a longer formula may break
_DEEPEST_LIST = 3  # LaTeX nests itemize four deep


def _sentence(text: str) -> str:
    pieces = with_formulas(text)
    return "".join(f"${Breakable().show(p)}$" if isinstance(p, Term) else escaped(p) for p in pieces)


def _capitalised(set_text: str) -> str:
    return set_text[:1].upper() + set_text[1:]


def _displayed(show: Callable[[Latex], str], size: int, end: str) -> str:
    """`size` is the length of the formula as typed."""
    if size <= _LONGEST_DISPLAY:
        return rf"\[ {show(Latex())}{end} \]"
    return rf"\begin{{center}}$\displaystyle {show(Breakable())}{end}$\end{{center}}"


def _statement(result: Result) -> Iterator[str]:
    said, is_open = statement(result), result.status == "unknown"
    yield rf"\paragraph{{{'Open question' if is_open else 'Claim'}.}}"
    for position, (name, meaning) in enumerate(said.definitions.items(), 1):
        yield "Let" if position == 1 else "and"
        define = functools.partial(Latex.definition, name=name, meaning=meaning)
        yield _displayed(define, len(str(meaning)), "." * (position == len(said.definitions)))
    claims = said.assertions or [Text(result.query)]
    setting = ", ".join(f"${clause}$" for clause in Breakable().clauses(said.setting))
    for position, claim in enumerate(claims, 1):
        opening, body = Breakable().in_words(claim, "${}$".format)
        lead = "and" if position > 1 else "Decide whether" if is_open else "Then" if said.definitions else ""
        yield _capitalised(f"{lead} {opening}".strip() or "we have")
        is_last = position == len(claims) and not setting
        yield _displayed(functools.partial(Latex.show, term=body), len(str(body)), "." * is_last)
    yield from [rf"{{\raggedright {setting}.\par}}"] * bool(setting)


def _steps(result: Result) -> Iterator[str]:
    level = -1
    for line in result.explanation:
        depth = min(line.depth, level + 1, _DEEPEST_LIST)
        yield from [r"\begin{itemize}\raggedright"] * (depth - level) + [r"\end{itemize}"] * (level - depth)
        label = rf"\emph{{{_capitalised(_sentence(line.label))}:}} " if line.label else ""
        yield rf"\item {_capitalised(label + _sentence(line.text))}."
        level = depth
    yield from [r"\end{itemize}"] * (level + 1)


def table_lines(table: Table) -> Iterator[str]:
    if sum(table.widths) <= _TABLE_CHARACTERS:
        yield r"\begin{center}\renewcommand{\arraystretch}{1.3}"
        yield rf"\begin{{tabular}}{{{'l' * len(table.widths)}}}"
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
    said = [rf"\emph{{{_capitalised(name.replace('_', ' '))}:}} {_sentence(s)}" for name, s in facts(result)]
    said += (_capitalised(_sentence(remark)) for remark in remarks(result))
    lines += [rf"\par\noindent{{\raggedright {each.removesuffix('.')}.\par}}" for each in said]
    if result.rests_on:
        basis = escaped(", ".join(result.rests_on).replace(":", " "))
        lines.append(rf"\par\smallskip\noindent{{\footnotesize\raggedright\emph{{Rests on:}} {basis}.\par}}")
    return "\n".join(lines)
