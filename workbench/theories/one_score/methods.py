"""The methods of this subject, in order, for each kind of goal."""

METHODS = {"calibrated": ("verdicts:calibrated",), "delta": ("delta:delta",)}
