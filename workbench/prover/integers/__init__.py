"""Tactics for whole numbers: induction, sums, and facts about powers and binomials."""
