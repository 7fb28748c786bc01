"""One spelling for each address, and the addresses that are not worth a request."""

import re
from collections import Counter
from collections.abc import Collection
from urllib.parse import urljoin, urlsplit

MAX_URL_LENGTH = 2_000
_MOST_SEGMENTS = 30
_MOST_REPEATS = 3

_ALREADY_CANONICAL = re.compile(
    r"https?://[a-z0-9.-]+(?::(?!80/|443/)[1-5]?\d{1,4})?(?:/(?!\.)[^/?;(]*)+"
)
_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/]*|/\((?:[A-Z]\(\w+\))+\)", re.IGNORECASE)
_NOISE = re.compile(
    r"(?:utm_\w+|[fg]b?clid|msclkid|mc_[ce]id|_ga|cfid|cftoken|zenid|oscsid"
    r"|\w*sess(?:ion)?_?id\w*)=.*"
    # These names may also number an article or a sitting, so the value must look like a token.
    r"|(?:sid|sess|session)=(?=.*[a-z])(?=.*\d)[\w-]{12,}",
    re.IGNORECASE,
)
_NOT_TEXT = frozenset(
    "7z aac apk avi avif bin bmp bz2 css csv deb dll dmg doc eot epub exe flac flv gif gz ico ics "
    "iso jar jpeg jpg js json m4a m4v mjs mkv mov mp3 mp4 mpeg mpg msi odp ods odt ogg ogv otf png "
    "ppt pptx ps psd rar rpm rss rtf svg swf tar tgz tif tiff ttf wasm wav webm webp whl wmv woff "
    "woff2 xls xlsx xz zip".split()
)


def canonical(url: str, ignored: Collection[str] = ()) -> str:
    """The address without session ids, tracking and `ignored` parameters. Empty unless http(s)."""
    if _ALREADY_CANONICAL.fullmatch(url):
        return url
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not host:
        return ""
    origin = f"{parts.scheme}://{f'[{host}]' if ':' in host else host}"
    if port not in (None, 80 if parts.scheme == "http" else 443):
        origin += f":{port}"
    path = _IN_PATH.sub("", parts.path) or "/"
    query = "&".join(
        parameter
        for parameter in parts.query.split("&")
        if parameter and not _NOISE.fullmatch(parameter)
        if parameter.partition("=")[0] not in ignored
    )
    plain = urljoin(origin, f".{path}") if "/." in path else origin + path
    return f"{plain}?{query}" if query else plain


def origin_of(url: str) -> str:
    """The scheme, host and port of a canonical address."""
    return url[: url.index("/", 8)]


def path_of(url: str) -> str:
    return url[url.index("/", 8) :].partition("?")[0]


def may_be_text(url: str) -> bool:
    _, dot, ending = path_of(url).rpartition(".")
    return not dot or ending.lower() not in _NOT_TEXT


def is_runaway(url: str) -> bool:
    """Whether the address looks like what a relative link makes when it is followed for ever."""
    if len(url) > MAX_URL_LENGTH:
        return True
    segments = path_of(url).split("/")
    if len(segments) - len(set(segments)) < _MOST_REPEATS:
        return len(segments) > _MOST_SEGMENTS
    words = Counter(segment for segment in segments if not segment.isdigit())
    return len(segments) > _MOST_SEGMENTS or max(words.values()) > _MOST_REPEATS
