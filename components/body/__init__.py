"""Declarations of what an entity is made of, looks like and moves by."""
