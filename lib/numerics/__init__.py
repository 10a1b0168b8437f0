"""Numerically stable routines for up to 1e12 flips. All arguments are already validated."""
