"""Certificates of the book's claims, changed at random. One that still replays must still be right."""

import contextlib
import json
import random
import re
from pathlib import Path

import pytest
from scale import cases

import workbench as wb
from workbench import clock
from workbench.claims.chapters import claims_of
from workbench.claims.documents import documents
from workbench.queries import verification
from workbench.reading.conventions import read
from workbench.reading.parser import parse

BOOK = [
    claim.source
    for document in documents([Path(__file__).parents[2] / "proofs"])
    for claim in claims_of(document.entries)
    if not claim.problem and not claim.uses and "load(" not in claim.source
]
SWAPS = {
    **{"<=": ["<", ">="], ">=": [">", "<="], "<": ["<=", ">"], ">": [">=", "<"], "==": ["<=", "!="]},
    **{"!=": ["=="], "+": ["-"], "-": ["+"], "and": ["or"], "or": ["and"], "max": ["min"], "min": ["max"]},
    **{"N": ["Z", "R"], "Z": ["N", "R"], "R": ["Z", "C"], "C": ["R"], "forall": ["exists"]},
    **{"exists": ["forall"], "vc": ["ldim"], "ldim": ["vc"], "delta": ["psi"], "psi": ["delta"]},
}
TOKEN = re.compile(r"\w+|[<>=!]=|\S")


def mutated(text, certificate, rng):
    """Change one token of the text, wherever it stands among the same neighbours, or alter an answer."""
    spots = [found for found in TOKEN.finditer(text) if found[0] in SWAPS or found[0].isdigit()]
    if not spots:
        return certificate
    spot = rng.choice(spots)
    new = rng.choice(SWAPS.get(spot[0]) or [str(int(spot[0]) + 1), str(abs(int(spot[0]) - 1))])
    reach = rng.choice([2, 4, 8, 30])
    if rng.random() < 0.5:  # in every text and term, so that the file agrees with itself
        token = re.compile(rf"(?<![\w<>=!]){re.escape(spot[0])}(?![\w=])")
        return re.sub(r'"[^"]*"', lambda quoted: token.sub(new, quoted[0]), certificate)
    before, after = text[max(0, spot.start() - reach) : spot.start()], text[spot.end() : spot.end() + reach]
    old, changed = (json.dumps(before + middle + after)[1:-1] for middle in (spot[0], new))
    return certificate.replace(old, changed)


@pytest.mark.parametrize("seed", range(cases(4)))
def test_no_mutant_establishes_a_false_answer(seed, ask, tmp_path):
    rng, path = random.Random(seed), tmp_path / "certificate.json"
    question = str(read(parse(rng.choice(BOOK))))
    result = ask(question)
    assert result.steps, question
    original = path.read_text()
    texts = [question] * 4 + [result.to_dict()["value"] or question, str(rng.choice(result.steps).claim)]
    for mutant in sorted({mutated(rng.choice(texts), original, rng) for _ in range(24)} - {original}):
        path.write_text(mutant)
        accepted = False
        with contextlib.suppress(wb.InputError, clock.OutOfTime), clock.limit(2):
            accepted = all(verification.replay(str(path)))
        if accepted:
            stated = json.loads(mutant)
            query, value = stated["query"], stated["answer"]["value"]
            expected = stated["answer"]["status"]
            if expected == "exact":
                query, expected = f"({query}) == ({value})", "proved"
            if expected in ("proved", "refuted"):
                with contextlib.suppress(wb.InputError):
                    assert wb.ask(query, timeout=5).status in (expected, "unknown", "exact"), query
