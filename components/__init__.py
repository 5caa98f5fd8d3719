"""The nouns: what a scene can declare, and the tables that hold it."""
