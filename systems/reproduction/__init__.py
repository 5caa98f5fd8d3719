"""Stage 5: division and mating."""
