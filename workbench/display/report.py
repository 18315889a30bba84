"""The page that `workbench check --html` writes. It holds all that it shows, and no script."""

import base64
import itertools
import mimetypes
import os
import re
import urllib.parse
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from ..claims.documents import Document
from ..claims.markdown import is_claim_block, markdown
from ..claims.outcomes import Checked, bases
from ..reading.entries import Entry
from ..reading.limits import MAX_FILE_BYTES
from ..reading.reach import Allowed, Reach
from ..theories.library import entries, in_words
from .listing import cross_checks, tally
from .markup import argument, formulas, sentence, text
from .mathml import from_latex
from .phrases import shortened

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_LONGEST_SOURCE = 1000


def _embedded(content: bytes, kind: str, description: str) -> str:
    return f'<img alt="{text(description)}" src="data:{kind};base64,{base64.b64encode(content).decode()}">'


def _source(entry: Entry) -> str:
    hints = [f"by induction on {entry.induction}"] * bool(entry.induction)
    hints += [f"using {lemmas}" for lemmas in entry.using]
    typed = "\n    ".join((shortened(str(entry), _LONGEST_SOURCE), *hints))
    return f'<pre class="source">{text(typed)}</pre>'


def _shipped(basis: str) -> Entry | None:
    """The theorem of the package that an answer rests on, if this is one."""
    kind, _, name = basis.partition(":")
    return next(
        (each for each in entries().get(name, ()) if kind == "theorem" and each.kind == "assume"), None
    )


def _linked(basis: str) -> str:
    return f'<a href="#{text(basis)}">{text(basis)}</a>' if _shipped(basis) else text(basis)


def _appendix(outcomes: Sequence[Checked]) -> Iterator[str]:
    counts = bases(outcomes)
    rows = "".join(f"<tr><td>{_linked(basis)}</td><td>{count}</td></tr>" for basis, count in counts.items())
    yield '<section id="theorems"><h2>What the claims rest on</h2>'
    yield f"<table><tr><th>Rests on</th><th>Claims that hold</th></tr>{rows}</table><dl>"
    for basis in counts:
        if theorem := _shipped(basis):
            yield f'<dt id="{text(basis)}">{text(name := str(theorem.name))}</dt><dd>'
            yield f"<p>{sentence(in_words()[name])}</p>" if name in in_words() else ""
            yield f"<pre>{text(theorem.text)}</pre><p>Source: {text(theorem.source)}</p></dd>"
    yield "</dl></section>"


def _title(document: Document) -> str:
    """The first heading, or else the file's name."""
    pairs = itertools.pairwise(_parser().parse(document.prose))
    headings = (inside.content for token, inside in pairs if token.type == "heading_open")
    return next(headings, Path(document.path).name)


def _card(checked: Checked, figure: bytes | None = None, anchor: str = "", link: str = "") -> str:
    entry, result = checked.claim.entry, checked.result
    verdict = checked.verdict if checked.holds or result is None else f"failed: {result.status}"
    place = f'<a href="#{link}">{text(entry.place)}</a>' if link else f"line {entry.line}"
    parts = [f'<header><b>{verdict}</b>{_source(entry)}<span class="place">{place}</span></header>']
    if result is None:
        parts.append(f"<pre>{text(checked.account())}</pre>")
    elif checked.verdict == "assumed":
        parts.append(f"<p>{text(result.reason or '')}</p>")
    else:
        parts.append(f'<div class="formula">{formulas(result, checked.claim.names)}</div>')
        reasons = f'<div class="argument">{"".join(argument(result))}</div>'
        parts.append(f"<details open><summary>Argument</summary>{reasons}</details>")
        if checked.cross_check and checked.cross_check.contradicted:
            parts.append(f"<pre>{text(str(checked.cross_check))}</pre>")
        if figure:
            parts.append(_embedded(figure, "image/svg+xml", f"A figure for {shortened(entry.text)}"))
        if result.rests_on:
            parts.append(f"<footer>rests on: {', '.join(map(_linked, result.rests_on))}</footer>")
    named = f' id="{anchor}"' if anchor else ""
    return f'<article class="{"holds" if checked.holds else "fails"}"{named}>{"".join(parts)}</article>'


def _as_matrix(environment: str) -> str:
    """`align` and its kin as rows and columns, without their labels."""
    rows = re.sub(
        r"\\(begin|end)\{(align|gather|multline|equation|eqnarray|flalign)\*?\}", r"\\\1{matrix}", environment
    )
    return re.sub(r"\\label\{[^{}]*\}|\\(nonumber|notag)\b", "", rows)


def _parser() -> MarkdownIt:
    parser = markdown().enable(["table", "strikethrough"]).use(front_matter_plugin)
    parser.use(amsmath_plugin, renderer=lambda source: from_latex(_as_matrix(source), True))
    return parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        double_inline=True,
        renderer=lambda source, options: from_latex(source, options["display_mode"]),
    )


def _address(image: Token) -> str:
    return urllib.parse.unquote(str(image.attrGet("src")))


def pictures(document: Document) -> Iterator[str]:
    """The files that the prose shows as images."""
    inline = (token for block in _parser().parse(document.prose) for token in block.children or ())
    addresses = (_address(token) for token in inline if token.type == "image")
    return filter(os.path.isfile, (os.path.join(os.path.dirname(document.path), each) for each in addresses))


def _picture(token: Token, reach: Reach) -> str:
    """An image of the prose is taken in if it is a file within reach. Any other is only named."""
    address = _address(token)
    kind, file = mimetypes.guess_type(address)[0] or "", Path(reach.folder, address)
    try:
        if (
            kind.startswith("image/")
            and file in reach
            and file.is_file()
            and file.stat().st_size <= MAX_FILE_BYTES
        ):
            return _embedded(file.read_bytes(), kind, token.content)
    except OSError:
        pass
    return f"<em>[image: {text(token.content or shortened(address))}]</em>"


def _chapter(document: Document, cards: Mapping[str, str], allow: Allowed) -> str:
    """The prose, with each block's claims in its place. Claims that stand in no block come last."""
    unplaced = {entry.place: cards.get(entry.place) or _source(entry) for entry in document.entries}

    def fence(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
        if not (is_claim_block(token := tokens[index]) and token.map):
            return str(type(renderer).fence(renderer, tokens, index, *rest))
        return "".join(unplaced.pop(f"{document.path}:{line + 1}", "") for line in range(*token.map))

    def image(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
        return _picture(tokens[index], Reach(Path(document.path).parent, allow))

    parser = _parser()
    parser.add_render_rule("fence", fence)
    parser.add_render_rule("image", image)
    prose = parser.render(document.prose)
    return f'<p class="file">{text(Path(document.path).name)}</p>{prose}{"".join(unplaced.values())}'


def _overview(outcomes: Sequence[Checked], cross_check: bool) -> Iterator[str]:
    failures = [(position, checked) for position, checked in enumerate(outcomes) if not checked.holds]
    proviso = ", under its assumptions" * any(checked.verdict == "assumed" for checked in outcomes)
    title = "Not every claim holds" if failures else f"Every claim holds{proviso}"
    yield f"<h1>{title}</h1><p>{tally(outcomes)}</p>"
    if failures:
        cards = (_card(checked, link=f"claim-{position}") for position, checked in failures)
        yield f'<section id="failures"><h2>Failures</h2>{"".join(cards)}</section>'
    if cross_check:
        yield f"<p>{text(str(cross_checks(outcomes)))}</p>"


def report(
    documents: Sequence[Document],
    outcomes: Sequence[Checked],
    cross_check: bool = False,
    figures: Mapping[int, bytes] | None = None,
    allow: Allowed = (),
) -> str:
    """`figures` holds an SVG for some of the outcomes, by position."""
    cards: dict[str, str] = {}
    for position, checked in enumerate(outcomes):
        card = _card(checked, (figures or {}).get(position), anchor=f"claim-{position}")
        cards[checked.claim.entry.place] = cards.get(checked.claim.entry.place, "") + card
    chapters = list(
        enumerate(
            document for document in documents if any(entry.place in cards for entry in document.entries)
        )
    )
    contents = "".join(f'<li><a href="#file-{i}">{text(_title(chapter))}</a></li>' for i, chapter in chapters)
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    return "\n".join(
        (
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{tally(outcomes)}</title><style>{style}</style></head><body>",
            *_overview(outcomes, cross_check),
            f"<nav><ol>{contents}</ol></nav>" * (len(chapters) > 1),
            *(f'<section id="file-{i}">{_chapter(each, cards, allow)}</section>' for i, each in chapters),
            *_appendix(outcomes),
            "</body></html>\n",
        )
    )
