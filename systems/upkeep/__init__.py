"""Stage 7: spawners, lifespans, sound waves and the queue."""
