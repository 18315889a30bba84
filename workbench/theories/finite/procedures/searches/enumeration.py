"""Every setting of a circuit's inputs: 2^16 at a time, as the bits of an integer, and one from each orbit."""

import functools
from collections.abc import Sequence

import numpy as np

from workbench.checker import clock

from ..circuits import Circuit, Wire

AT_ONCE = 16
MAX_INPUTS = 2 * AT_ONCE
MAX_GATES = 100_000
Permutation = tuple[int, ...]


def _orbits(inputs: int, symmetries: Sequence[Permutation]) -> list[int]:
    """The least setting of the first inputs in each orbit of the symmetries that keep those together."""
    settings = np.arange(1 << inputs)
    images = [
        sum(
            ((settings >> source & 1) << target for source, target in enumerate(symmetry[:inputs])),
            0 * settings,
        )
        for symmetry in symmetries
        if all(target < inputs for target in symmetry[:inputs])
    ]
    least, before = settings, None
    while not np.array_equal(least, before):  # type: ignore[arg-type]
        before = least
        for image in images:
            least = np.minimum(least, least[image])
    return sorted(np.unique(least).tolist(), key=int.bit_count)


@functools.cache
def _truth_table(position: int, inputs: int) -> int:
    return int.from_bytes(
        np.packbits(np.arange(1 << inputs) >> position & 1, bitorder="little").tobytes(), "little"
    )


@functools.lru_cache(maxsize=4)
def smallest_setting(circuit: Circuit, output: Wire, symmetries: tuple[Permutation, ...]) -> list[int] | None:
    """As few inputs as possible that turn the wire on, counted from 0; None if no inputs do."""
    inner = min(circuit.inputs, AT_ONCE)
    outer, everywhere = circuit.inputs - inner, (1 << (1 << inner)) - 1
    gates, best = circuit.needed_for(output), None
    orbits = _orbits(outer, symmetries)
    for done, setting in enumerate(orbits):
        if best is not None and setting.bit_count() >= best.bit_count():
            break
        clock.check()
        if done % 32 == 31:
            clock.report_progress(f"going through the classes: {done} of {len(orbits)} parts")
        inputs = [everywhere * (setting >> i & 1) for i in range(outer)] + [
            _truth_table(i, inner) for i in range(inner)
        ]
        tables = dict(enumerate([0, *inputs]))
        for node, operands in gates:
            table, excluded = everywhere, 0
            for wire in operands:
                if wire & 1:
                    excluded |= tables[wire >> 1]
                else:
                    table &= tables[wire >> 1]
            tables[node] = table ^ (table & excluded) if excluded else table
        if table := tables[output >> 1] ^ everywhere * (output & 1):
            bits = np.unpackbits(
                np.frombuffer(table.to_bytes(1 << inner, "little"), np.uint8), bitorder="little"
            )
            found = np.flatnonzero(bits)
            candidate = int(found[np.bitwise_count(found).argmin()]) << outer | setting
            best = candidate if best is None else min(best, candidate, key=int.bit_count)
    return None if best is None else [position for position in range(circuit.inputs) if best >> position & 1]


def is_never_on(circuit: Circuit, output: Wire, symmetries: tuple[Permutation, ...]) -> bool:
    return circuit.inputs <= MAX_INPUTS and smallest_setting(circuit, output, symmetries) is None
