"""Calibration of binary and multiclass losses."""
