"""Statements about sequences of any length, reduced to statements about a few real numbers."""
