"""Littlestone dimension of formulas, ladders, learners and their adversary."""
