"""Replicates: several treatments of a scene, each played with the same seeds."""
