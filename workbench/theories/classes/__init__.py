"""Families given by formulas: labelings, dimensions, growth and trees."""
