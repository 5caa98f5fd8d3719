"""The shipped scenes and champions."""
