"""The trusted core: exact arithmetic and the rules of a derivation. No search, solver or float."""
