"""Declarations of how lives begin and end."""
