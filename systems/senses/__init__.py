"""Stage 2: what creatures see, hear and feel."""
