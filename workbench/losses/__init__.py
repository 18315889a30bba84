"""Calibration of surrogate losses."""
