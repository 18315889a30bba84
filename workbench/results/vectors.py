"""The coordinates in a witness, gathered into the vectors that the question named."""

import re
from collections.abc import Mapping
from typing import Any

from ..checker.terms import Term, app
from ..reading.coordinate_names import coordinate

Vectors = Mapping[str, tuple[str, ...]]  # the variables that stand for each
_VALUE = r"((?:[^\s,:;()]|\((?:[^()]|\([^()]*\))*\)| [-+] )+?)"


def gathered(shown: Any, vectors: Vectors) -> Any:
    """In place of w_1 and w_2, each mapping has w."""
    if not vectors:
        return shown
    if isinstance(shown, list | tuple):
        return [gathered(part, vectors) for part in shown]
    if not isinstance(shown, Mapping):
        return shown
    whole = {
        each: name
        for name, parts in vectors.items()
        if all(isinstance(shown.get(part), Term) for part in parts)
        and shown.keys().isdisjoint((name, coordinate(name, len(parts) + 1)))
        for each in parts
    }
    return {
        whole.get(key, key): app("tuple", *map(shown.get, vectors[whole[key]]))  # type: ignore[arg-type]
        if key in whole
        else gathered(part, vectors)
        for key, part in shown.items()
    }


def gathered_in(sentence: str, vectors: Vectors) -> str:
    """`w_1 = 0, w_2 = 1` becomes `w = (0, 1)`."""
    for name, parts in vectors.items():
        values = ", ".join(f"{part} = {_VALUE}" for part in parts)
        end = rf"(?=[,:;)]|\.?$| [a-z])(?!, {coordinate(name, len(parts) + 1)} =)"
        listed = ", ".join(rf"\g<{k + 1}>" for k in range(len(parts)))
        sentence = re.sub(rf"\b{values}{end}", f"{name} = ({listed})", sentence)
    return sentence
