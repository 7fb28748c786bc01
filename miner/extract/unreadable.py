"""The failure to get a page from a document."""

from bitext.errors import TwinmineError


class Unreadable(TwinmineError):
    """The message is a short reason, the same for all documents that fail in the same way."""
