"""The errors that users are meant to see."""


class BadInput(Exception):
    """Something that the user can put right. The message names the file or key, the cause and the remedy."""


class Failure(Exception):
    """Something that went wrong while running, outside the engine: in a plugin or a worker. The message says where."""
