"""Claim files and their runner."""
