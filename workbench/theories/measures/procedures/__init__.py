"""Trusted wherever an answer rests on one of them."""
