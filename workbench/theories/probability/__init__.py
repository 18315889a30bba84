"""Expectations under the named distributions, and tail bounds for the binomial one."""
