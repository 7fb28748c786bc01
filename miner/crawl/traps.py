"""Telling when a site makes up addresses for ever: calendars, session ids, endless lists."""

import re
from dataclasses import dataclass, field
from hashlib import blake2b

from bitext.records import Page

REPEAT = "repeat"  # the doubt about a link on a page that says nothing new
TRAP = "in a trap"

_RUN_PER_SHAPE = 1_000
_RUN_IN_ALL = 5_000
_WEIGHT_OF_LEADING_ON = 10  # a page that names new addresses; a mere set of copies ends by itself
_MOST_SHAPES = 50
_PAGES_TO_LEARN_FROM = 3
_VARYING = re.compile(r"(?<==)[^&]*|(?<![^\W_])[^\W\d_]*\d[^\W_]*")
_TOKEN = re.compile(r"(?!\d+$)(?=.*\d)[\w-]{8,}")


def hash_of(data: bytes) -> int:
    """A hash that SQLite can hold as an integer."""
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def fingerprint_of(page: Page) -> int:
    """Pages that differ only in their numbers share a fingerprint."""
    return hash_of(page.text.encode(errors="replace").translate(None, b"0123456789- \n"))


def _shape(url: str) -> str:
    host, _, rest = url.partition("://")[2].partition("/")
    return f"{host}/{_VARYING.sub('*', rest)}"


@dataclass
class Traps:
    """A trap is a run of pages that say nothing new, reached only through others of their kind."""

    runs: dict[str, int] = field(default_factory=dict)  # by the shape of their addresses
    run: int = 0  # of any shape
    found: list[str] = field(default_factory=list)
    suspects: dict[str, list[str]] = field(default_factory=dict)  # parameters that change nothing
    session_parameters: list[str] = field(default_factory=list)

    def observe(self, url: str, doubt: str, same_as: str | None, *, leads_on: bool) -> None:
        """Note a page. `same_as` is an earlier address with the same fingerprint."""
        if same_as:
            self._learn_session_parameter(url, same_as)
        if doubt != REPEAT:
            return
        weight = _WEIGHT_OF_LEADING_ON if leads_on else 1
        self.run = self.run + weight if same_as else 0
        shape = _shape(url)
        length = self.runs.pop(shape, 0) + weight
        if same_as:
            self.runs[shape] = length
        if len(self.runs) > _MOST_SHAPES:
            del self.runs[next(iter(self.runs))]
        if max(self.runs.get(shape, 0) - _RUN_PER_SHAPE, self.run - _RUN_IN_ALL) >= 0:
            self.found.append(shape)

    def holds(self, url: str, doubt: str) -> bool:
        return doubt == REPEAT and (self.run >= _RUN_IN_ALL or _shape(url) in self.found)

    def _learn_session_parameter(self, url: str, same_as: str) -> None:
        """A token that makes no difference to several different pages is a session id."""
        (path, _, query), (other_path, _, other_query) = url.partition("?"), same_as.partition("?")
        extra = set(query.split("&")) - set(other_query.split("&"))
        if path != other_path or len(extra) != 1:
            return
        name, _, value = extra.pop().partition("=")
        if _TOKEN.fullmatch(value) and name not in self.session_parameters:
            pages = self.suspects.setdefault(name, [])
            if same_as not in pages:
                pages.append(same_as)
            if len(pages) == _PAGES_TO_LEARN_FROM:
                self.session_parameters.append(name)
                del self.suspects[name]
            elif len(self.suspects) > _MOST_SHAPES:
                del self.suspects[next(iter(self.suspects))]
