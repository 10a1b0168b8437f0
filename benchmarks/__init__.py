"""Benchmarks of ``lib``, the labs and the built book."""
