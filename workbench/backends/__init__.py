"""The only doors to Z3, SymPy and the worker process."""
