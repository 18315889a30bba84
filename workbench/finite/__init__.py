"""Finite classes: their files, their dimensions, and the search over all small ones."""
