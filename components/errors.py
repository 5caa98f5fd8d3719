"""The one error that users are meant to see."""


class BadInput(Exception):
    """Something that the user can put right. The message names the file or key, the cause and the remedy."""
