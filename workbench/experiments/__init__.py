"""Estimators and simulations. They are heuristics, and prove nothing."""
