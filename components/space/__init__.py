"""Kernels that answer questions about space."""
