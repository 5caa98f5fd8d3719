"""Benchmarks, and the experiments behind the documented results."""
