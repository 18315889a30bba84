"""Exact numbers, balls, polynomials and normal forms."""
