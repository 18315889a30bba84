"""Metrics of the confusion matrix, and their surrogate utilities."""
