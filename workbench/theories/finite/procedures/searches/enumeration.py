"""Every setting of a circuit's inputs: 2^16 at a time, as the bits of an integer, and one from each orbit."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from workbench import clock

from ..circuits import Circuit, Wire

AT_ONCE = 16
MAX_INPUTS = 2 * AT_ONCE
Permutation = tuple[int, ...]


def _orbits(inputs: int, symmetries: Sequence[Permutation]) -> list[int]:
    """The least setting of the first inputs in each orbit of the symmetries that keep those together."""
    least = np.arange(1 << inputs)
    bits, kept = least[:, None] >> np.arange(inputs) & 1, (list(each[:inputs]) for each in symmetries)
    images = [bits @ (1 << np.array(each, np.int64)) for each in kept if all(to < inputs for to in each)]
    while ((lower := np.min([least, *(least[image] for image in images)], axis=0)) < least).any():
        least = lower
    return sorted(np.unique(least).tolist(), key=int.bit_count)


def truth_tables(
    circuit: Circuit, output: Wire, symmetries: Sequence[Permutation]
) -> Iterator[tuple[int, int]]:
    """Settings of all but the last 16 inputs, each with a bit for the output at each setting of those."""
    inner = min(circuit.inputs, AT_ONCE)
    outer, everywhere, gates = circuit.inputs - inner, (1 << (1 << inner)) - 1, circuit.needed_for(output)
    columns = (np.packbits(np.arange(1 << inner) >> i & 1, bitorder="little") for i in range(inner))
    last = [int.from_bytes(column.tobytes(), "little") for column in columns]
    for done, setting in enumerate(orbits := _orbits(outer, symmetries)):
        clock.check()
        if done % 32 == 31:
            clock.report_progress(f"going through the classes: {done} of {len(orbits)} parts")
        tables = dict(enumerate([0, *(everywhere * (setting >> i & 1) for i in range(outer)), *last]))
        for node, operands in gates:
            table, excluded = everywhere, 0
            for wire in operands:
                if wire & 1:
                    excluded |= tables[wire >> 1]
                else:
                    table &= tables[wire >> 1]
            tables[node] = table ^ (table & excluded) if excluded else table
        yield setting, tables[output >> 1] ^ everywhere * (output & 1)


@functools.lru_cache(maxsize=4)
def is_never_on(circuit: Circuit, output: Wire, symmetries: tuple[Permutation, ...]) -> bool:
    tables = (table for _, table in truth_tables(circuit, output, symmetries))
    return circuit.inputs <= MAX_INPUTS and not any(tables)
