"""The accuracy of `mine` on real sites: the `named` ones are crawled, the others read from WARC."""

from collections.abc import Iterator
from contextlib import nullcontext

from benchmarks.harness import TWINMINE, Row, Setting, measure
from benchmarks.testweb import score, serving, warc_of

CASES = {
    ("apache2-doc", "named"): "fr ja ko tr",
    ("libreoffice-help", "named"): "fr zh",
    ("debian-handbook", "named"): "de",
    ("apache2-doc", "opaque"): "fr ja ko",
    ("libreoffice-help", "opaque"): "fr zh",
    ("libreoffice-help", "bare"): "fr zh ja",
}


def run(setting: Setting) -> Iterator[Row]:
    for (site, variant), languages in CASES.items():
        for language in languages.split():
            yield run_case(setting, site, variant, f"en,{language}")


def run_case(setting: Setting, site: str, variant: str, langs: str) -> Row:
    store = setting.scratch / f"{site}-{variant}-{langs}.db"
    crawled = variant == "named"
    with (
        serving(setting, site)
        if crawled
        else nullcontext(warc_of(setting, site, variant)) as source
    ):
        measure([*TWINMINE, "mine", source, "--langs", langs, "-o", store, "--delay", 0])
    pages, sentences = (
        score(setting, site, variant, store, langs, w) for w in ("pages", "sentences")
    )
    return Row(
        f"{site} {variant} {langs}: page F1; sentence precision, recall, F1",
        f"{pages['f1']:.3f}; "
        + ", ".join(f"{sentences[m]:.3f}" for m in ("precision", "recall", "f1")),
    )
