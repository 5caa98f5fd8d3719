"""Declarations of what decides: brains, memory and steering rules."""
