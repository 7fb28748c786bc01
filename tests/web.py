"""Real web servers on loopback, made-up pages for them, and name resolution that stays at home."""

# ruff: noqa: E501 (a row of the phrase tables is one line)

import inspect
import random
import socket
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

LANGUAGES = ("en", "fr", "es", "de")
NAMES = {"en": "English", "fr": "Français", "es": "Español", "de": "Deutsch"}
PROXY_VARIABLES = [
    case(f"{kind}_proxy")
    for kind in ("http", "https", "all", "no")
    for case in (str.lower, str.upper)
]

_WHO = [
    ("Our oldest neighbour", "Notre plus vieille voisine", "Nuestra vecina más antigua", "Unsere älteste Nachbarin"),
    ("The new teacher", "La nouvelle institutrice", "La nueva maestra", "Die neue Lehrerin"),
    ("A young fisherman", "Un jeune pêcheur", "Un joven pescador", "Ein junger Fischer"),
    ("The baker", "Le boulanger", "El panadero", "Der Bäcker"),
    ("The doctor of the village", "Le médecin du village", "El médico del pueblo", "Der Arzt des Dorfes"),
    ("My brother", "Mon frère", "Mi hermano", "Mein Bruder"),
]  # fmt: skip
_DOES = [
    ("has sold", "a vendu", "ha vendido", "verkaufte"),
    ("is still looking for", "cherche toujours", "sigue buscando", "sucht immer noch"),
    ("brought", "a apporté", "trajo", "brachte"),
    ("often repairs", "répare souvent", "repara a menudo", "repariert oft"),
    ("has counted", "a compté", "ha contado", "zählte"),
]
_WHAT = [
    ("wooden chairs", "chaises en bois", "sillas de madera", "Stühle aus Holz"),
    ("small boats", "petits bateaux", "barcos pequeños", "kleine Boote"),
    ("books for the children", "livres pour les enfants", "libros para los niños", "Bücher für die Kinder"),
    ("red windows", "fenêtres rouges", "ventanas rojas", "rote Fenster"),
    ("clocks", "horloges", "relojes", "Uhren"),
]  # fmt: skip
_WHERE = [
    ("behind the church", "derrière l’église", "detrás de la iglesia", "hinter der Kirche"),
    ("during the winter", "pendant l’hiver", "durante el invierno", "während des Winters"),
    ("with the help of some friends", "avec l’aide de quelques amis", "con la ayuda de unos amigos", "mit der Hilfe einiger Freunde"),
    ("near the river", "près de la rivière", "cerca del río", "in der Nähe des Flusses"),
    ("before nightfall", "avant la tombée de la nuit", "antes del anochecer", "vor Einbruch der Nacht"),
]  # fmt: skip


def paragraphs(language, key):
    """A text that is its own for each key, and the same in each language."""
    chance, side = random.Random(str(key)), LANGUAGES.index(language)

    def sentence():
        who, does, what, where = (chance.choice(x)[side] for x in (_WHO, _DOES, _WHAT, _WHERE))
        return f"{who} {does} {chance.randrange(2, 9000)} {what} {where}."

    return [
        " ".join(sentence() for _ in range(chance.randint(1, 3)))
        for _ in range(chance.randint(4, 7))
    ]


def anchors(links):
    """Each link is an address, or an address and a label."""
    pairs = ((link, "→") if isinstance(link, str) else link for link in links)
    return "".join(f'<li><a href="{url}">{label}</a></li>' for url, label in pairs)


def page(language, key, links=(), head=""):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs(language, key))
    return f"<html><head>{head}</head><body><nav>{anchors(links)}</nav>{text}</body></html>"


def index(links):
    return f"<html><body><ul>{anchors(links)}</ul></body></html>"


def hreflang(**urls):
    return "".join(f'<link rel="alternate" hreflang="{tag}" href="{u}">' for tag, u in urls.items())


def folders(count, languages=("en", "fr"), prefix="", key=""):
    """A site with a folder for each language, whose pages link to the next and to their twins."""
    routes = {f"{prefix}/": index(f"{prefix}/{language}/0.html" for language in languages)}
    for language in languages:
        for n in range(count):
            links = [(f"{prefix}/{other}/{n}.html", NAMES[other]) for other in languages]
            links.append(f"{(n + 1) % count}.html")
            routes[f"{prefix}/{language}/{n}.html"] = page(language, f"{key}{n}", links)
    return routes


@dataclass
class Reply:
    body: object = b""  # text, bytes, or an iterator of bytes that is sent as it comes
    status: int = 200
    headers: dict = field(default_factory=dict)  # a list is a repeated header


def redirect(location, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply(status=302, headers={"Location": location, **named})


class Hit(NamedTuple):
    host: str
    target: str
    headers: object
    time: float

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        host = self.headers.get("Host", "").partition(":")[0]
        hit = Hit(host, self.path, self.headers, time.time())
        self.server.hits.append(hit)
        reply = self.server.reply_to(hit)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, values in ({"Content-Type": "text/html; charset=utf-8"} | reply.headers).items():
            for value in values if isinstance(values, list) else [values]:
                self.send_header(name, value)
        if isinstance(body, bytes):
            self.send_header("Content-Length", str(len(body)))
        else:
            self.send_header("Connection", "close")
        self.end_headers()
        if self.command == "GET":
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """Serves `routes`: a reply, a body, or a function of the `Hit` that gives one.

    A key is a path with its query, a path, or `*`. It may start with a host's name.
    """

    request_queue_size = 256

    def __init__(self, routes=(), address=("127.0.0.1", 0), tls=None):
        super().__init__(address, _Handler)
        self.routes, self.hits = dict(routes), []
        self.scheme = "https" if tls else "http"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def server_bind(self):
        self.socket.bind(self.server_address)  # the default would look up its own name
        self.server_address = self.socket.getsockname()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def url(self, path="/", host=None):
        return f"{self.scheme}://{host or self.server_address[0]}:{self.server_address[1]}{path}"

    def add(self, host, routes):
        self.routes |= {host + path: reply for path, reply in routes.items()}

    def reply_to(self, hit):
        keys = [host + key for host in (hit.host, "") for key in (hit.target, hit.path, "*")]
        reply = next((self.routes[key] for key in keys if key in self.routes), None)
        reply = reply(hit) if callable(reply) else reply
        if reply is None:
            return Reply("Not found", 404)
        return reply if isinstance(reply, Reply) else Reply(reply)

    def targets(self, prefix="/"):
        return [hit.target for hit in self.hits if hit.target.startswith(prefix)]


def resolve_at_home(host, port, *_, **__):
    """A `getaddrinfo` that asks nobody. `*.test` is 127.0.0.1, and `second.*.test` is 127.0.0.2."""
    if host.endswith(".test") or host == "localhost":
        host = "127.0.0.2" if host.startswith("second.") else "127.0.0.1"
    if not (host.startswith("127.") and host.replace(".", "").isdigit()):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (host, port))]


def home_environment(folder, environment):
    """The environment in which a new Python process resolves names with `resolve_at_home`."""
    source = inspect.getsource(resolve_at_home)
    (folder / "sitecustomize.py").write_text(
        f"import socket\n{source}\nsocket.getaddrinfo = resolve_at_home\n"
    )
    kept = {name: value for name, value in environment.items() if name not in PROXY_VARIABLES}
    return kept | {"PYTHONPATH": str(folder)}
