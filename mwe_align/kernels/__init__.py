"""Compiled kernels: arrays and integers only. Kernels that call each other share a file."""
