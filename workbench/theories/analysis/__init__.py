"""Real functions of one variable."""
