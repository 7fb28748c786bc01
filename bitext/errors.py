"""The one exception that users see."""


class TwinmineError(Exception):
    """A failure that the user can mend. The message names the cause and, if known, the remedy."""
