"""Statements about every distribution on an interval."""
