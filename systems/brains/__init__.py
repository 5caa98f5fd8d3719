"""Stage 3: networks, memory and steering rules."""
