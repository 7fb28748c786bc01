"""Page pairing, through `mine`, on sites made from the demo's text."""

import pytest

import twinmine
from tests.demo_site import (
    SITE,
    flat_page,
    hidden_name,
    kept_names,
    kept_pairs,
    paragraphs,
    true_pairs,
    write_pages,
)

EN_FR = "en", "fr"
TEXTS = [tuple(map(paragraphs, pair)) for pair in true_pairs(EN_FR)]


@pytest.fixture
def mine(tmp_path):
    def run(pages, langs=EN_FR):
        folder = write_pages(tmp_path / "site", pages)
        return twinmine.mine(folder, tmp_path / "a.db", langs=langs, workers=1), tmp_path / "a.db"

    return run


def named_site(count=8, head=""):
    return {
        f"{language}/{number}.html": flat_page(texts, head if language == "fr" else "")
        for number, pair in enumerate(TEXTS[:count])
        for language, texts in zip(EN_FR, pair, strict=True)
    }


def test_three_languages_in_one_run_with_no_decoy_paired(tmp_path):
    twinmine.mine(SITE, tmp_path / "a.db", langs="en,fr,zh", workers=1)
    for languages in [EN_FR, ("en", "zh"), ("fr", "zh")]:
        expected = {(first.as_uri(), second.as_uri()) for first, second in true_pairs(languages)}
        found = {pair.urls for pair in kept_pairs(tmp_path / "a.db", languages)}
        # Two of the decoys have the same name and the same shape, sentence for sentence.
        assert found == expected or (languages == ("fr", "zh") and len(found ^ expected) == 1)


@pytest.mark.parametrize("languages", [EN_FR, ("en", "zh")])
def test_content_alone_pairs_pages_and_leaves_orphans(mine, languages):
    pairs = true_pairs(languages)
    present = [first for first, _ in pairs[3:]] + [second for _, second in pairs[:-3]]
    _, store = mine({hidden_name(path): flat_page(paragraphs(path)) for path in present}, languages)
    assert kept_names(store, languages) == {tuple(map(hidden_name, pair)) for pair in pairs[3:-3]}


def test_unrelated_sets_give_no_pairs(mine):
    status, _ = mine({f"{n}.html": flat_page(pair[n % 2]) for n, pair in enumerate(TEXTS)})
    assert (status.page_pairs, status.sentence_pairs) == (0, 0)


def test_two_short_pages_one_with_a_long_script(mine):
    script = f"<script>{'var unused = 1; ' * 320}</script>"
    english = ["We open at nine every morning.", "Please bring a warm coat and good shoes."]
    french = [
        "Nous ouvrons à neuf heures chaque matin.",
        "Apportez un manteau chaud et des bottes.",
    ]
    status, _ = mine({"en/a.html": flat_page(english), "fr/a.html": flat_page(french, script)})
    assert (status.page_pairs, status.sentence_pairs) == (1, 2)


@pytest.mark.parametrize("hours", [range(5, 11), [9] * 6])
def test_six_japanese_pairs_need_nothing_but_the_codes(mine, hours):
    places = {"museum": "博物館", "library": "図書館", "station": "駅"}
    places |= {"hospital": "病院", "school": "学校", "market": "市場"}
    pages = {}
    for hour, (english, japanese) in zip(hours, places.items(), strict=True):
        pages[f"en/{english}.html"] = flat_page(
            [f"The {english} opens at {hour} every morning. Please take a bus to the {english}."]
        )
        pages[f"ja/{english}.html"] = flat_page(
            [f"{japanese}は毎朝{hour}時に開きます。{japanese}まではバスをご利用ください。"]
        )
    status, _ = mine(pages, "en,ja")
    assert (status.page_pairs, status.sentence_pairs) == (6, 12)


def test_naming_rules_are_learned_and_shown(mine, cli):
    pages = {}
    for number, (english, french) in enumerate(TEXTS[:8]):
        pages[f"news/{number}_1033.html"] = flat_page(english)
        pages[f"actualites/{number}_1036.html"] = flat_page(french)
    _, store = mine(pages)
    shown = cli("status", store).stdout
    assert "/news <-> /actualites (8 pairs)" in shown and "_1033 <-> _1036" in shown


def test_duplicates_print_versions_and_soft_errors_collapse(mine):
    pages = named_site()
    pages["en/1-copy.html"] = pages["en/1.html"]
    for language, texts, extra in zip(EN_FR, TEXTS[2], ("Print", "Imprimer"), strict=True):
        pages[f"{language}/2-print.html"] = flat_page([*texts, extra])
    for number in range(8, 14):
        pages[f"en/{number}.html"] = flat_page(TEXTS[number][0])
        pages[f"fr/{number}.html"] = flat_page(["Cette page n'existe pas dans votre langue."])
    _, store = mine(pages)
    assert kept_names(store, EN_FR) == {(f"{n}.html", f"{n}.html") for n in range(8)}


@pytest.mark.parametrize("layout", ["in turn", "columns", "in one paragraph"])
def test_both_languages_on_one_page(mine, layout):
    pages = {}
    for number, (english, french) in enumerate(TEXTS[:6]):
        rows = list(zip(english, french, strict=False))
        pages[f"{number}.html"] = flat_page(
            {
                "in turn": [text for row in rows for text in row],
                "columns": english + french,
                "in one paragraph": [" ".join(row) for row in rows],
            }[layout]
        )
    pages["half.html"] = flat_page(TEXTS[7][0] + TEXTS[8][1])
    status, store = mine(pages)
    assert kept_names(store, EN_FR) == {(f"{n}.html", f"{n}.html") for n in range(6)}
    assert status.sentence_pairs > 50


def test_chinese_scripts_are_told_apart_or_mined_as_one(mine):
    pages = {
        "en/a.html": flat_page(["The boat leaves the harbour at 8. Please buy your ticket early."]),
        "zh/a.html": flat_page(["这艘船每天早上8点离开港口。请大家提前购买船票。"]),
        "en/b.html": flat_page(["The library opens at 10. Please bring your card with you."]),
        "zh/b.html": flat_page(["圖書館每天上午10點開門。請您隨身攜帶借書證。"]),
    }
    for language, names in [("zh-Hans", "a"), ("zh-Hant", "b"), ("zh", "ab")]:
        _, store = mine(pages, ("en", language))
        assert kept_names(store, ("en", language)) == {(f"{n}.html",) * 2 for n in names}
        store.unlink()


def test_machine_translation_is_marked_and_left_out(mine, cli):
    status, store = mine(named_site(3, "<meta name=translation-stats content=x>"))
    assert status.machine_translated == 3
    assert cli("export", store, "--langs", "en,fr", "--format", "tsv").stdout == ""
    assert len(kept_pairs(store, EN_FR, machine_translated=True)) == 3


def test_text_files_in_a_folder_for_each_language(tmp_path):
    for side, language in enumerate(EN_FR):
        files = {f"{side}{n * 7 % 5}.txt": "\n".join(t[side]) for n, t in enumerate(TEXTS[:5])}
        write_pages(tmp_path / f"part{side}", files | {f"{language}.pdf": "%PDF-1.4 cut"})
    folders = [tmp_path / "part0", tmp_path / "part1"]
    status = twinmine.mine(folders, tmp_path / "a.db", langs=EN_FR, workers=1)
    assert kept_names(tmp_path / "a.db", EN_FR) == {(f"0{n}.txt", f"1{n}.txt") for n in range(5)}
    assert status.steps[0].lost == {"damaged document": 2}


def test_a_long_banner_does_not_set_the_language_of_a_page(mine, tmp_path):
    banner = " ".join(TEXTS[10][0] + TEXTS[11][0] + TEXTS[12][0])
    _, store = mine({name: f"<div>{banner}</div>{page}" for name, page in named_site(5).items()})
    assert twinmine.index(store, tmp_path / "fr.idx", lang="fr") == {"fr": 5}


def test_versions_of_a_page_do_not_make_its_text_a_template(mine):
    pages = {
        f"{copy}/{name}": f"{page}<p>{copy}.{number} ms</p>"
        for number, (name, page) in enumerate(named_site(3).items())
        for copy in range(4)
    }
    assert mine(pages)[0].sentence_pairs > 25


def test_equal_names_on_unrelated_pages_are_not_believed(mine):
    pages = {f"{EN_FR[n % 2]}/{n // 2}.html": flat_page(t[n % 2]) for n, t in enumerate(TEXTS)}
    assert mine(pages)[0].page_pairs <= 1  # of eleven, all alike in shape and subject


def test_a_half_translated_page_is_indexed_in_its_own_language(mine, tmp_path):
    english, french = TEXTS[4]
    half = flat_page(french[:3] + english[3:] + TEXTS[5][0])
    _, store = mine(named_site(5) | {"fr/4.html": half})
    assert twinmine.index(store, tmp_path / "fr.idx", lang="fr") == {"fr": 5}
