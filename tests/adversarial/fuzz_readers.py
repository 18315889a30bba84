"""Fuzz one of our readers with atheris. Only InputError, or a certificate's rejection, may come out.

python tests/adversarial/fuzz_readers.py READER -max_total_time=60 -rss_limit_mb=2000

The readers are language, latex, vectors, claims, paper, table and certificate.
"""

import contextlib
import gzip
import itertools
import os
import random
import re
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["workbench.reading", "workbench.claims", "workbench.checker"]):
    import workbench as wb
    from workbench import clock
    from workbench.claims.chapters import claims_of
    from workbench.claims.documents import read_document
    from workbench.display.latex import latex
    from workbench.queries import verification
    from workbench.reading.doubts import read_typed
    from workbench.reading.files import Options, contents_of
    from workbench.reading.parser import parse
    from workbench.reading.signatures import SIGNATURES

sys.path.append(str(Path(__file__).parents[1]))
from written_formulas import Writer

EXAMPLES = [signature.example for signature in SIGNATURES.values()]
STATEMENTS = [
    "forall (n, d) in N where n >= d >= 1: sum(binomial(n, i) for i in 0..d) <= (e*n/d)^d",
    "least(m in N where m > 1: not m % 2 == 0 or root(x^2 - 2, 1) < m) if 2x² ≤ 1e-3 else -oo",
    "vc({(x, y) in GF(7): ax + b = y where a in 1..3}) > size([{}, {p, 1}])",
    "calibrated(max(f[j] for j != y), classes=3, assuming=p[0] > 1/2)",
]
PAPER = r"""\newcommand{\R}{\mathbb{R}} \def\half#1{\frac{#1}{2}} \DeclareMathOperator{\sgn}{sgn}
\DeclarePairedDelimiter{\abs}{|}{|} \let\eps\varepsilon \newcommand\pair[2][a]{#1 + #2} \input{more}
% workbench: let c = \half 1
% workbench: define g(x): x^2
% workbench: claim small: \forall x \in \R: \abs*{\sgn x} \ge c \pair[b]{g(\eps)}
%     calc g(x) \le 1 using small(x = 2)
\begin{align} \label{eq:one} x^2 &\ge 0 \\ &> -1 \end{align}
% workbench: claim \eqref{eq:one}
"""
TABLES = [
    "name,a,b\nh1,0,1\nh2,1,1\n",
    '# A title\nid;"x";y;notes\n1;1,5;cat;\n2;-1;dog;old\n',
    "| h | 1 | 2 |\n|---|---|---|\n| f | 0 | 2 |\n",
    '{"columns": [1, 2], "data": [[0, 1], [2, 1]]}',
    "h1: {1, (2, 3)}\nh2: {}\n",
    "source target weight\na b 1.5\nb c 2\n",
    "%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 2 1\n",
]
WORD = re.compile(rb"\\?[A-Za-z]+ ?|[\x80-\xff]+|.", re.DOTALL)
OPTIONS = list(itertools.product([None, "sets", "edges", "adjacency"], [None, True, False], [None, True]))


def language(data):
    term = parse(data.decode(errors="replace"))
    if parse(str(term)) != term:
        raise AssertionError(f"{term} does not parse back")
    latex(read_typed(term))


def claims(data):
    (path := Path(folder) / ("paper.tex" if sys.argv[1] == "paper" else "chapter.md")).write_bytes(data)
    list(claims_of(read_document(path).entries))


def table(data):
    """The first byte chooses the options."""
    layout, header, labels = OPTIONS[sum(data[:1]) % len(OPTIONS)]
    (path := Path(folder) / "class.csv").write_bytes(data[1:])
    str(contents_of(str(path), Options(layout, header, labels=labels)))


def certificate(data):
    (path := Path(folder) / "certificate.json").write_bytes(data)
    with contextlib.suppress(clock.OutOfTime), clock.limit(5):
        list(verification.replay(str(path)))


def seeds(reader):
    if reader == "language":
        return [text.encode() for text in (*EXAMPLES, *STATEMENTS)]
    if reader in ("latex", "vectors"):
        writers = (Writer(random.Random(seed), reader == "latex" or seed % 2, False) for seed in range(100))
        if reader == "latex":
            return [f"${each.statement(1).text}$".encode() for each in writers]
        return [f"forall u, v in R^d: {each.of_vectors(1, 'd').text} > 0".encode() for each in writers]
    if reader == "paper":
        return [PAPER.encode()]
    if reader == "table":
        texts = [*map(str.encode, TABLES), gzip.compress(TABLES[0].encode())]
        return [bytes([choice]) + text for choice in range(len(OPTIONS)) for text in texts]
    if reader == "claims":
        return [path.read_bytes()[:1500] for path in (Path(__file__).parents[2] / "proofs").glob("*.md")]
    found = []
    for text in ("vc(x >= a)", "forall x: 1 + x <= exp(x)", "delta(max(0, 1 - t))", "ldim([{}, {1}])"):
        wb.ask(text).save_certificate(path := Path(folder) / "seed.json")
        found.append(path.read_bytes())
    return found


def test_one(data):
    with contextlib.suppress(wb.InputError):
        readers = {"claims": claims, "paper": claims, "table": table, "certificate": certificate}
        readers.get(sys.argv[1], language)(data)


def mutated(data, size, seed):
    """Changed bytes seldom spell a command, so half of the changes move whole words of the seeds."""
    chance, words = random.Random(seed), WORD.findall(data)
    if seed % 2:
        return atheris.Mutate(data, size)
    start = chance.randint(0, len(words))
    words[start : start + chance.randrange(4)] = chance.choices(known_words, k=chance.randrange(3))
    return b"".join(words)[:size]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.mkdir(corpus := os.path.join(folder, "corpus"))
        known_words = sorted(set(WORD.findall(b" ".join(given := seeds(sys.argv[1])))))
        for index, seed in enumerate(given):
            Path(corpus, str(index)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, *sys.argv[2:]], test_one, custom_mutator=mutated)
        atheris.Fuzz()
