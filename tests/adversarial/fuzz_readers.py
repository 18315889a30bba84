"""Fuzz one of our readers with atheris. Only InputError, or a certificate's rejection, may come out.

python tests/adversarial/fuzz_readers.py language|claims|certificate -max_total_time=60 -rss_limit_mb=2000
"""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["workbench.language", "workbench.claims", "workbench.core"]):
    import workbench as wb
    from workbench import clock
    from workbench.claims.chapters import claims_of
    from workbench.claims.documents import read_document
    from workbench.display.latex import latex
    from workbench.queries import verification
    from workbench.reading.conventions import read
    from workbench.reading.parser import parse
    from workbench.reading.signatures import SIGNATURES

EXAMPLES = [signature.example for signature in SIGNATURES.values()]
STATEMENTS = [
    "forall (n, d) in N where n >= d >= 1: sum(binomial(n, i) for i in 0..d) <= (e*n/d)^d",
    "least(m in N where m > 1: not m % 2 == 0 or root(x^2 - 2, 1) < m) if 2x² ≤ 1e-3 else -oo",
    "vc({(x, y) in GF(7): ax + b = y where a in 1..3}) > size([{}, {p, 1}])",
    "calibrated(max(f[j] for j != y), classes=3, assuming=p[0] > 1/2)",
]


def language(data):
    term = parse(data.decode(errors="replace"))
    if parse(str(term)) != term:
        raise AssertionError(f"{term} does not parse back")
    latex(read(term))


def claims(data):
    (path := Path(folder) / "chapter.md").write_bytes(data)
    list(claims_of(read_document(path).entries))


def certificate(data):
    (path := Path(folder) / "certificate.json").write_bytes(data)
    with contextlib.suppress(clock.OutOfTime), clock.limit(5):
        list(verification.replay(str(path)))


def seeds(reader):
    if reader == "language":
        return [text.encode() for text in (*EXAMPLES, *STATEMENTS)]
    if reader == "claims":
        return [path.read_bytes()[:1500] for path in (Path(__file__).parents[2] / "proofs").glob("*.md")]
    found = []
    for text in ("vc(x >= a)", "forall x: 1 + x <= exp(x)", "delta(max(0, 1 - t))", "ldim([{}, {1}])"):
        wb.ask(text).save_certificate(path := Path(folder) / "seed.json")
        found.append(path.read_bytes())
    return found


def test_one(data):
    with contextlib.suppress(wb.InputError):
        {"language": language, "claims": claims, "certificate": certificate}[sys.argv[1]](data)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.mkdir(corpus := os.path.join(folder, "corpus"))
        for index, seed in enumerate(seeds(sys.argv[1])):
            Path(corpus, str(index)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, *sys.argv[2:]], test_one)
        atheris.Fuzz()
