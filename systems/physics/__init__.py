"""Stage 1: motors, collisions and edges."""
