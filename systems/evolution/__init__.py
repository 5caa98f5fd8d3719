"""Stage 6: the measures that selection acts on."""
