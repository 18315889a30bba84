"""Limits, derivatives and convexity."""
