"""Steering rules. Each writes where a creature should aim, for those that it applies to."""
