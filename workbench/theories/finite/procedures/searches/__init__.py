"""Exhaustive searches that a rule may call on. They are trusted, and rerun on replay."""
