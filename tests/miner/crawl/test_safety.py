"""Every server here is the test's own, and `at_home` lets no name lead anywhere else."""

import datetime
import ssl

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from bitext.errors import TwinmineError
from miner.crawl.guard import PRIVATE, is_public
from tests.web import folders, hreflang, index, page, redirect


def test_a_redirect_out_of_scope_is_not_followed(serve, crawl):
    second = serve({"*": page("fr", 0)})
    site = serve({"/": index(["/away"]), "/away": redirect(second.url())})
    result = crawl(site.url(), allow=("127.0.0.1",))
    assert result.skipped == {"/away": "redirects out of scope"} and not second.hits


def test_a_start_address_that_has_moved_away_says_where_to(serve, crawl):
    second = serve({"*": page("fr", 0)})
    result = crawl(serve({"/": redirect(second.url())}).url())
    assert f"redirects to {second.url()}" in result.note and not second.hits


def test_local_files_are_never_read(serve, crawl, tmp_path):
    (secret := tmp_path / "secret.html").write_text(page("fr", 0))
    routes = {
        "/": page("en", 0, [secret.as_uri(), "/go"], hreflang(fr=secret.as_uri())),
        "/go": redirect(secret.as_uri()),
        "/robots.txt": f"Sitemap: {secret.as_uri()}\nSitemap: /map.xml",
        "/map.xml": f'<!DOCTYPE urlset [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
        "<urlset><url><loc>/leak&x;</loc></url></urlset>",
    }
    site = serve(routes)
    assert crawl(site.url()).targets == {"/"}
    assert not any("html" in target for target in site.targets())


def test_a_subdomain_at_another_private_address_is_refused(serve, crawl):
    site = serve()
    inner = serve({"*": page("fr", 0)}, ("127.0.0.2", site.server_address[1]))
    site.routes["/"] = page("en", 0, [site.url("/x", "second.a.test"), "/go"])
    site.routes["/go"] = redirect(site.url("/y", "second.a.test"))
    result = crawl(site.url("/", "a.test"))
    assert result.skipped == {"/x": PRIVATE, "/go": PRIVATE} and not inner.hits


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "b.test"])
def test_hreflang_and_robots_txt_cannot_lead_to_another_private_service(serve, crawl, host):
    inner = serve({"*": page("fr", 0)})
    linking = serve({"/": page("en", 0, head=hreflang(fr=inner.url("/", host)))})
    redirecting = serve({"/robots.txt": redirect(inner.url("/", host))})
    assert PRIVATE in crawl(linking.url(), redirecting.url()).note
    assert not inner.hits


@pytest.mark.parametrize(
    "address",
    [
        *("10.1.2.3", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1"),
        *("fe80::1%lo", "fd00::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"),
    ],
)
def test_private_addresses_are_known_in_every_spelling(address):
    assert not is_public(address)


def test_public_addresses_are_known():
    assert is_public("11.22.33.44") and is_public("2a00::1") and is_public("::ffff:11.22.33.44")


def test_the_proxy_variables_are_honoured(serve, crawl, monkeypatch):
    proxy, direct = serve(folders(1)), serve(folders(1))
    monkeypatch.setenv("http_proxy", proxy.url())
    monkeypatch.setenv("no_proxy", "near.test")
    result = crawl("http://far.invalid/", direct.url("/", "near.test"))
    assert len(result.pages) == 6 and {hit.host for hit in proxy.hits} == {"far.invalid"}


def test_a_proxy_is_not_asked_for_a_private_address(serve, crawl, monkeypatch):
    inner = serve()
    proxy = serve({"/": page("en", 0, head=hreflang(fr=inner.url()))})
    monkeypatch.setenv("http_proxy", proxy.url())
    crawl("http://far.invalid/")
    assert {hit.host for hit in proxy.hits} == {"far.invalid"}


@pytest.fixture
def certificate(tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "a.test")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("a.test")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (path := tmp_path / "a.pem").write_bytes(signed.public_bytes(pem) + private)
    return path


@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"])
def test_certificates_are_checked_against_the_usual_bundles(
    serve, crawl, certificate, monkeypatch, variable
):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    url = serve(folders(1), tls=context).url("/", "a.test")
    assert "the certificate is not trusted" in crawl(url).note
    monkeypatch.setenv(variable, str(certificate))
    assert len(crawl(url).pages) == 3


def test_a_missing_bundle_is_named(serve, crawl, monkeypatch, certificate):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", f"{certificate}.gone")
    with pytest.raises(TwinmineError, match="REQUESTS_CA_BUNDLE"):
        crawl(serve().url().replace("http", "https"))
