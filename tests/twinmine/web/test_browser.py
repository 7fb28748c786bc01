"""Every view in headless Chromium."""

import re

import pytest
from playwright.sync_api import expect

from bitext.store.database import open_store
from tests.twinmine.web.stores import ARABIC, FRENCH, HOSTILE, add, id_of
from twinmine.api.demo import data_folder
from twinmine.api.training import train

expect.set_options(timeout=30_000)


def press(page, *keys):
    page.wait_for_load_state()
    for key in keys:
        page.keyboard.press(key)


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_overview_leads_to_a_page_pair_and_its_evidence(island, visit):
    page = visit(island, "/")
    expect(page.locator(".step", has_text="pages paired")).to_contain_text("untranslated copy")
    expect(page.locator(".histogram")).to_have_count(2)
    expect(page.locator(".sites")).to_contain_text("_e ↔ _f")
    page.locator(".sites a").click()
    page.get_by_label("Address").fill("dogs")
    press(page, "Enter")
    expect(page.locator(".listed")).to_have_count(1)
    page.locator(".listed").click()
    expect(page.locator(".facts")).to_contain_text("proposed by")
    joined = page.locator(".pair", has_text="Dogs are welcome")
    expect(joined).to_contain_text("Les chiens sont les bienvenus")
    expect(joined).to_have_class(re.compile("sure|likely|doubtful"))
    expect(page.locator(".leftovers, .pair.low").filter(has_text="lost animal,")).to_have_count(1)


def test_explaining_an_address(island, visit):
    page = visit(island, "/pages?q=ferry.html")
    ferry = page.locator(".listed .url").last.inner_text()
    page.get_by_label("Address").fill(ferry.replace("ferry", "privacy"))
    page.get_by_role("button", name="Explain").click()
    expect(page.locator("main")).to_contain_text("Not paired for en,fr: untranslated copy")


def test_corrections_by_keyboard_reach_the_export(store, start, visit, cli):
    page = visit(start(store), "/review")
    expect(page.locator(".current")).to_contain_text("The harbour is small.")
    press(page, "e", "Tab")
    page.locator("textarea:focus").fill("Le port est petit.")
    press(page, "Enter")
    expect(page.locator(".current")).to_contain_text("Bring a coat.")
    # With no pause between them, each key must still reach its own pair.
    press(page, "a", "r", "a", "u", "j", "r")
    expect(page.locator("#decisions")).to_contain_text("1 accepted, 2 rejected, 1 edited")
    add(store, "island.test", ("en", "fr"), FRENCH[::-1])  # mined again
    exported = cli("export", store, "--langs", "en,fr", "--format", "tsv").stdout
    assert {tuple(line.split("\t")[2:4]) for line in exported.splitlines()} == {
        ("The harbour is small.", "Le port est petit."),
        ("Bring a coat.", "Apportez un manteau."),
        FRENCH[0][:2],
    }
    french = train(store, store.with_name("m.tm"), langs="en,fr", model="ibm1").words[1]
    assert {"petit", "manteau"} <= set(french)
    assert not {"grand", "école"} & set(french)


def test_an_edit_can_be_cancelled_and_a_decision_undone_later(store, start, visit):
    page = visit(start(store), "/review")
    press(page, "e")
    page.locator("textarea:focus").press_sequentially("are")
    press(page, "Escape")
    expect(page.locator(".current .text").first).to_have_text("The harbour is small.")
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("#decisions")).to_contain_text("0 accepted, 1 rejected")
    page.get_by_role("link", name="Decided").click()
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.locator("#queue")).to_contain_text("Nothing has been decided")
    press(page, "u")
    expect(page.locator("#toast")).to_have_text("There is no decision to undo.")


def test_a_long_page_pair_is_reviewed_in_place(tmp_path, start, visit):
    rows = [(f"Room {n}.", f"Chambre {n}.", 0.8) for n in range(300)]
    pair = add(tmp_path / "corpus.db", "a.test", ("en", "fr"), rows)
    page = visit(start(tmp_path / "corpus.db"), f"/pages/{pair}?at=260")
    press(page, "r")
    expect(page.locator(".pair.low")).to_contain_text(re.compile("Room 260.*rejected", re.DOTALL))
    expect(page.locator(".current")).to_contain_text("Room 261.")
    expect(page.locator(".pair")).to_have_count(50)
    page.get_by_role("link", name="Earlier").click()
    expect(page.locator(".pair")).to_have_count(250)


def test_a_sample_gives_precision_and_the_slider_a_count(store, start, visit):
    page = visit(start(store), "/review?queue=sample")
    press(page, "a", "a", "r", "a")
    expect(page.locator("#precision")).to_contain_text(
        "75.0% 3 right of 4 sampled; 95% interval 30.1% to 95.4%"
    )
    expect(page.locator("#kept strong")).to_have_text("3")
    page.get_by_label("Threshold").fill("0.05")
    expect(page.locator("#kept strong")).to_have_text("5")
    expect(page.locator("#export")).to_contain_text("--min-score 0.05")


def test_concordance_lexicon_and_grid(island, visit):
    page = visit(island, "/concordance")
    page.get_by_role("searchbox").fill("library")
    press(page, "Enter")
    expect(page.locator(".ranked").first).to_contain_text("bibliothèque")
    page.locator(".ranked").first.click()
    expect(page.locator(".ranked[aria-current]")).to_be_visible()
    expect(page.locator(".line [lang=fr] mark").first).to_have_text("bibliothèque")
    page.locator(".line").first.get_by_role("link", name="grid").click()
    expect(page.locator(".grid [title^='library – bibliothèque']").first).to_be_visible()
    page.locator(".grid").get_by_role("link", name="library").first.click()
    expect(page.locator(".sense").first).to_contain_text(re.compile(r"bibliothèque\s+[01]\.\d{3}"))
    expect(page.locator(".sense [lang=en] mark").first).to_have_text("library", ignore_case=True)


def test_interactive_search(island, visit):
    page = visit(island, "/search")
    page.get_by_role("searchbox").fill("doctor")
    press(page, "Enter")
    expect(page.locator(".hit h2").first).to_have_text("La clinique de santé")
    expect(page.locator(".hit .gloss").first).to_contain_text("clinic")
    choice = page.locator(".choice").first
    expect(choice).to_contain_text(re.compile(r"médecin.*doctor", re.DOTALL))
    choice.locator("summary").click()
    expect(choice.locator("[lang=fr] mark").first).to_have_text("médecin")

    choice.get_by_role("switch").click()
    expect(choice.get_by_role("switch")).not_to_be_checked()
    expect(page.locator(".hit mark", has_text="médecin")).to_have_count(0)
    page.get_by_label("Add a translation of doctor").fill("phare")
    press(page, "Enter")
    expect(page.get_by_role("switch", name="phare")).to_be_checked()
    expect(page.get_by_role("switch", name="médecin")).not_to_be_checked()

    page.get_by_role("link", name="Le phare est de nouveau ouvert").click()
    beside = page.locator(".document .twins", has_text="Après deux ans")
    expect(beside.locator("[lang=en] mark").first).to_have_text("lighthouse")
    page.get_by_role("link", name="More like this").click()
    expect(page.locator(".notice")).to_contain_text("Documents like")
    expect(page.locator(".hit").first).not_to_contain_text("reouverture-du-phare")


def test_the_api_is_documented(island, visit):
    page = visit(island, "/api")
    for name in ("search", "lookup", "concordance"):
        expect(page.locator(".endpoint", has_text=f"GET /api/{name}")).to_contain_text("from")


def test_an_empty_store_helps_and_then_follows_mining(tmp_path, start, visit, cli):
    with open_store(tmp_path / "corpus.db", "create"):
        client = start(tmp_path / "corpus.db")
    for path, advice in {"review": "mine", "lexicon": "train", "search": "index"}.items():
        expect(visit(client, path).locator(".commands")).to_contain_text(f"twinmine {advice}")
    page = visit(client, "/")
    expect(page.locator("h1")).to_have_text("This store is empty")
    cli("mine", data_folder() / "site", "--langs", "en,fr", "-o", tmp_path / "corpus.db")
    expect(page.locator("main")).to_contain_text("English–French pairs")
    expect(page.locator(".notice")).to_contain_text("pages are read")


def test_crawled_text_stays_text(tmp_path, start, visit, cli):
    store, urls = tmp_path / "corpus.db", ("javascript:window.hacked=1", f"http://a.test/{HOSTILE}")
    row = f"Ferry {HOSTILE}", f"Traversier {HOSTILE}", 0.9
    pair = add(store, HOSTILE, ("en", "fr"), [row, *FRENCH], urls, {HOSTILE: HOSTILE}, HOSTILE)
    cli("train", store, "--langs", "en,fr", "-o", tmp_path / "m.tm")
    cli("index", store, "--lang", "fr", "-o", tmp_path / "fr.idx")
    cli("report", store, "-o", tmp_path / "report.html")
    client = start(store, tm=tmp_path / "m.tm", index=tmp_path / "fr.idx")
    # The escaping must hold by itself, without the policy that backs it.
    page = visit(client, "/", bypass_csp=True)
    views = "/", "/pages", f"/pages/{pair}", "/review", "/concordance?q=ferry", "/lexicon?q=hacked"
    more = f"/grid?pair={id_of(row)}", "/search?q=ferry", f"/document?id={urls[1]}", None
    for path in (*views, *more):
        if path:
            page.goto(path)
        else:
            page.set_content((tmp_path / "report.html").read_text("utf-8"))
        assert HOSTILE in page.locator("body").text_content(), path
        assert page.locator("main :is(script, img, [href^=javascript])").count() == 0, path
        assert page.evaluate("window.hacked") is None, path


def test_arabic_runs_from_the_right(tmp_path, start, visit):
    add(tmp_path / "corpus.db", "a.test", ("en", "ar"), ARABIC)
    page = visit(start(tmp_path / "corpus.db"), "/concordance?q=المكتبة")
    expect(page.locator("[lang=ar] mark")).to_have_count(2)
    page.get_by_role("searchbox").fill("Linux")
    page.get_by_label("Language").select_option("ar")
    page.get_by_role("button", name="Find").click()
    expect(page.locator("[lang=ar] mark")).to_have_text("Linux")
    # A sentence that starts with a Latin word still starts at the right edge.
    word, line = (page.locator(s).bounding_box() for s in ("[lang=ar] mark", "p[lang=ar]"))
    assert word["x"] + word["width"] == pytest.approx(line["x"] + line["width"], abs=2)


def test_every_view_fits_a_narrow_dark_window_in_chinese(island, visit):
    window = {"viewport": {"width": 340, "height": 700}, "color_scheme": "dark"}
    page = visit(island, "/pages?langs=en,zh&q=ferry", **window)
    pair = page.locator(".listed").get_attribute("href")
    page.goto("/search?langs=en,zh&q=ferry")
    expect(page.locator(".hit [lang=zh] mark").first).to_contain_text("渡")
    document = page.locator(".hit h2 a").first.get_attribute("href")
    views = "?", "pages?", "review?", "api?", "concordance?q=港口&", "lexicon?q=港口&"
    more = "search?q=ferry&", "grid?first=The+ferry&second=" + "港口，" * 20 + "&"
    for path in (pair, document, *(f"/{view}langs=en,zh" for view in (*views, *more))):
        assert page.goto(path).ok, path
        assert not overflows(page), path
        expect(page.locator("body")).to_have_css("background-color", "rgb(17, 22, 21)")


def test_the_report_is_one_file(demo_run, browser, cli, tmp_path):
    cli("report", demo_run.folder / "corpus.db", "-o", tmp_path / "report.html", "--samples", 5)
    page, requests = browser.new_page(viewport={"width": 340, "height": 700}), []
    page.on("request", requests.append)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("heading", name="English and Chinese")).to_be_visible()
    expect(page.locator(".pair:not(.low)")).to_have_count(3 * 5)
    expect(page.locator(".pair").first).to_have_css("display", "grid")
    assert len(requests) == 1
    assert not overflows(page)
    page.close()
