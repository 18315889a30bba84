"""The rules of logic, algebra and analysis."""
