"""Calibration of multiclass losses."""
