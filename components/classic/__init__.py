"""Declarations of parts that follow another program's rules, for the scenes that were ported from it."""
