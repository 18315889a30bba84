"""Two labels and one score, with any target, any rule and any condition on eta."""
