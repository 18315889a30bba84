"""Tactics for real and complex numbers."""
