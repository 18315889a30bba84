"""The rules, one module per subject. registry.py loads every module here."""
