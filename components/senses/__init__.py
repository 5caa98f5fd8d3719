"""Declarations of what a creature can sense."""
