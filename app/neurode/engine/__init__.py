"""Graphs as arrays, compiled kernels, and runs that can be replayed."""
