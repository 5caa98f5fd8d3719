"""Genomes: what each sort of brain inherits, and how it varies."""
