"""A rule may change how it spells a term, and saved certificates still replay."""

import subprocess
import sys
from pathlib import Path

import workbench as wb

REPLAY = """
import inspect, sys
from workbench.checker import calculus
source = inspect.getsource(calculus)
assert "factor * slope" in source
exec(source.replace("factor * slope", "slope * factor"), vars(calculus))
from workbench.queries.verification import replay
print(*(verdict.status for path in sys.argv[1:] for verdict in replay(path)))
"""
QUESTIONS = (
    "delta(log(1 + exp(-2*t)))",
    "calibrated(1 - tanh(3*t))",
    "forall (p, s) where 0 <= p <= 1: log(1 - p + p*exp(s)) <= p*s + s^2/8",
    "forall (x, a) where x > -1, a >= 1: (1 + x)^a >= 1 + a*x",
)


def test_the_order_of_a_derivatives_factors_breaks_no_certificate(tmp_path: Path):
    paths = [tmp_path / f"{position}.json" for position in range(len(QUESTIONS))]
    for question, path in zip(QUESTIONS, paths, strict=True):
        wb.ask(question, timeout=120).save_certificate(path)
    assert all(
        any(rule in path.read_text() for rule in ("monotone", "differentiation")) for path in paths[::2]
    )
    printed = subprocess.run([sys.executable, "-c", REPLAY, *paths], capture_output=True, text=True)
    assert printed.stdout.split() == ["accepted"] * len(paths), printed.stderr
