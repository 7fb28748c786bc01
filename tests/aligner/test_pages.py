import random

import pytest

from aligner.pages import align_pages
from bitext.records import Block, Page
from tests.aligner.made_up import LANGUAGES, WORDS, one_to_one


def pages(first, second):
    return Page("http://site/en", tuple(first)), Page("http://site/ru", tuple(second))


def paragraphs(sentences, size=2):
    return [Block(" ".join(sentences[n : n + size])) for n in range(0, len(sentences), size)]


def texts(page):
    return [pair.texts for pair in page.pairs]


@pytest.fixture(scope="module")
def site():
    return [pages(*map(paragraphs, one_to_one(20, seed))) for seed in range(1, 21)]


def on_site(site, first, second):
    return align_pages([*site, pages(first, second)], LANGUAGES).pages[-1]


def test_gives_sentences_and_a_lexicon(site):
    result = align_pages(site, LANGUAGES)
    assert texts(result.pages[0]) == list(zip(*one_to_one(20, 1), strict=True))
    assert result.pages[0].pairs[0].urls == ("http://site/en", "http://site/ru")
    assert min(page.score for page in result.pages) > 0.95
    assert result.lexicon.translations(WORDS[0][5], "en")[0].word == WORDS[1][5]


@pytest.mark.parametrize("heading_tag", ["h2", "p"])
def test_a_paragraph_is_never_joined_to_a_heading(heading_tag):
    first = [Block("We open at nine."), Block("Prices for 2024 and 2025", heading_tag)]
    second = [Block("Nous ouvrons à neuf heures en 2024 et 2025."), Block("Prix", heading_tag)]
    (page,) = align_pages([pages(first, second)], ("en", "fr")).pages
    assert {pair.shape for pair in page.pairs} == {(1, 1)}


def test_each_side_is_split_by_its_own_rules():
    first, second = "Przynieś owoce, np. Gala.", "Bring fruit, e.g. Gala apples."
    (page,) = align_pages([pages([Block(first)], [Block(second)])], ("pl", "en")).pages
    assert [(pair.texts, pair.shape) for pair in page.pairs] == [((first, second), (1, 1))]


def test_a_half_translated_page_gives_its_translated_part(site):
    first, second = one_to_one(20)
    page = on_site(site, paragraphs(first), paragraphs(second[:6] + first[6:16] + second[16:]))
    assert texts(page) == [(first[n], second[n]) for n in (*range(6), *range(16, 20))]
    assert (page.copies, page.unmatched) == (5, 0)


def test_dropped_blocks(site):
    first, second = one_to_one(20)
    page = on_site(site, paragraphs(first[:4] + first[6:]), paragraphs(second[:12] + second[14:]))
    assert texts(page) == [(first[n], second[n]) for n in range(20) if n not in (4, 5, 12, 13)]
    assert page.unmatched == 4


@pytest.mark.parametrize(("heading_tag", "least"), [("h2", 40), ("p", 30)])
def test_resorted_sections_are_matched(site, heading_tag, least):
    first, second = one_to_one(40)
    sections = [
        [
            [Block(side[n], heading_tag), Block(" ".join(side[n + 1 : n + 4]))]
            for n in range(0, 40, 4)
        ]
        for side in (first, second)
    ]
    random.Random(0).shuffle(sections[1])
    page = on_site(site, *([block for section in side for block in section] for side in sections))
    assert len(set(texts(page)) & set(zip(first, second, strict=True))) >= least


def test_unrelated_pages_score_low_despite_their_template(site):
    menus = [paragraphs(side) for side in one_to_one(30, 99)]
    wrong = pages(paragraphs(one_to_one(20, 50)[0]), paragraphs(one_to_one(20, 51)[1]))
    framed = [pages([*menus[0], *a.blocks], [*menus[1], *b.blocks]) for a, b in [*site, wrong]]
    *right, unrelated = align_pages(framed, LANGUAGES).pages
    assert unrelated.score < 0.3 < 0.9 < min(page.score for page in right)


def test_pages_with_nothing_to_align():
    same = [Block("The same text.")]
    copied, empty = align_pages([pages(same, same), pages(same, [])], LANGUAGES).pages
    assert (copied.pairs, copied.copies, copied.score) == ([], 1, 0)
    assert (empty.pairs, empty.unmatched, empty.score) == ([], 1, 0)
    assert align_pages([], LANGUAGES).pages == []
