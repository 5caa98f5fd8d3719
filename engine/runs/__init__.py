"""A run: its two phases, its folder, and the checkpoints from which it resumes to the bit."""
