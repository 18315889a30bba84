"""The evaluator of statements about queries, and its Python surface."""
