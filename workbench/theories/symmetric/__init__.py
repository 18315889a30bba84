"""Curved multiclass losses that treat the classes alike, for one number of classes or for every one."""
