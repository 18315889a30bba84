"""The Sauer-Shelah lemma, made constructive.

To shift a class at a point is to take the point out of each concept, unless the result is already a
concept. That keeps the size, and shatters nothing new. After a shift at every point the class is closed
under subsets, so each of its concepts is a set that the original class shatters. With more than
sauer(n, d) of them, one has more than d points.
"""

from workbench import clock

from .procedures.systems import SetSystem


def shifted(system: SetSystem) -> list[frozenset[int]]:
    """As many shattered sets as there are concepts, as positions of points."""
    concepts = list(map(frozenset, system.concepts.tolil().rows))
    present = set(concepts)
    for point, holders in enumerate(system.holders.tolil().rows):
        clock.check()
        for concept in holders:
            if (lowered := concepts[concept] - {point}) not in present:
                present.remove(concepts[concept])
                present.add(lowered)
                concepts[concept] = lowered
    return concepts
