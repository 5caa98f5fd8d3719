"""Stage 4: catching, eating and starving."""
