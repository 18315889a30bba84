"""Calibration for any target and any prediction rule."""
