"""The argument behind an answer, written from the steps of its derivation."""
