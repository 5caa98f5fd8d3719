"""Playing genomes in fresh worlds."""
