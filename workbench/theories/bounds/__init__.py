"""Sauer-Shelah, sample sizes and empirical risk."""
