"""Finite classes: their dimensions and counts, and statements about all the classes on a few points."""
