"""What a request gives: an answer, or a failure with a reason short enough to count by."""

from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple


class Answer(NamedTuple):
    url: str
    status: int
    headers: dict[str, str]  # by lower-case name; a repeated header has a value on each line
    body: bytes
    cookies: Mapping[str, str] = {}  # all that were set on the way here

    @property
    def is_redirect(self) -> bool:
        return self.status in (301, 302, 303, 307, 308) and "location" in self.headers


class FetchError(Exception):
    """`passing` failures are worth another try. The others would only happen again."""

    def __init__(self, reason: str, *, passing: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.passing = passing


class StopSite(Exception):
    """The site must be left alone for the rest of this run. The message says why."""


Download = Callable[[str, Mapping[str, str]], Awaitable[Answer]]
