"""Steps, results and the types that every subject shares."""
