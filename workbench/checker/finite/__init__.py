"""Finite classes as the checker sees them: set systems, and the terms and files that stand for them."""
