"""Polynomial equations over C, and whole numbers."""
