"""Whether what evolved is real: the same worlds, played by the brains under test and by their controls."""
