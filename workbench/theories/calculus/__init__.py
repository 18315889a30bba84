"""Limits, series, integrals, optima and convexity. SymPy and ball arithmetic propose; theorems confirm."""
