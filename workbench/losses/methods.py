"""The methods of this subject, in order, for each kind of goal."""

METHODS = {"delta": ("convex:delta",), "calibrated": ("convex:calibrated",)}
