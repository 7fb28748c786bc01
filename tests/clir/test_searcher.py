from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitext.errors import TwinmineError
from bitext.lexicon import PARTS_OF_SPEECH
from clir.method import DICTIONARY_METHODS, MODEL_METHODS
from tests.clir.conftest import FRENCH, PAIRS, ids, lexicon_of
from twinmine.api.searching import open_searcher, search

LEXICAL = ("auto", *DICTIONARY_METHODS, *MODEL_METHODS)


def weights(searcher, text):
    (query,) = searcher.translate(text).values()
    return {(c.word, a.text): round(c.weight * a.weight, 2) for c in query for a in c.alternatives}


@pytest.fixture(scope="module")
def searchers(french, model):
    return [open_searcher(french, tm=model, method=method) for method in LEXICAL]


@pytest.mark.parametrize("ranking", ["bm25", "likelihood"])
@pytest.mark.parametrize("method", LEXICAL)
def test_every_method_finds_the_plain_case(french, model, method, ranking):
    searcher = open_searcher(french, from_lang="en", tm=model, method=method, ranking=ranking)
    assert ids(searcher.rank("money for farmers"))[0] == "bank"
    assert ids(searcher.rank("Kowalczyk")) == ["mayor"]
    assert searcher.rank("zzqx") == searcher.rank("") == []


@given(st.lists(st.text(max_size=6) | st.sampled_from(["bank", "2,5", "海", "earth apple"])))
def test_any_text_is_a_query(searchers, words):
    for searcher in searchers:
        results = searcher.search(" ".join(words))
        assert bool(results.hits) != bool(results.note)


def test_how_each_method_weights_an_ambiguous_word(french, model):
    def of(method, text="bank"):
        found = weights(open_searcher(french, tm=model, method=method), text)
        return found.get(("bank", "banque")), found.get(("bank", "rive"))

    assert of("all") == of("structured") == of("dt") == (1, 1)
    assert of("first") == (1, None)
    assert of("balanced") == (0.5, 0.5)
    assert of("psq") == of("qt") == (0.6, 0.4)
    assert of("cohesion", "river bank") == (None, 1)
    assert of("cohesion", "money bank") == (1, None)
    banque, rive = of("walk", "river bank")
    assert rive > banque > 0


def test_phrases_come_first(french, model):
    def found(**options):
        return ids(open_searcher(french, tm=model, **options).rank("earth apple"))

    assert found(method="structured") == ["potato"]
    assert sorted(found(method="structured", phrases=False)) == ["apple", "potato"]
    assert found() == ["potato", "apple"]


def test_back_off_tries_forms_before_stems(french):
    pairs = {("bank", "banque"): 1, ("banks", "rive"): 1, ("gardens", "jardin"): 1}
    options = {"tm": lexicon_of(pairs, ("en", "fr")), "method": "all"}
    text = "banks banked garden gardening"
    assert set(weights(open_searcher(french, **options), text)) == {
        ("banks", "rive"),
        ("banked", "banque"),
        ("garden", "jardin"),
        ("gardening", "jardin"),
    }
    assert set(weights(open_searcher(french, backoff=False, **options), text)) == {
        ("banks", "rive")
    }


def test_a_tagger_limits_translations(french):
    lexicon = lexicon_of({("fall", "jardin"): 2, ("fall", "tombe"): 1}, ("en", "fr"))
    parts = np.array([1 << PARTS_OF_SPEECH.index(tag) for tag in ("NOUN", "VERB")])
    lexicon = replace(lexicon, tables=(replace(lexicon.tables[0], parts=parts), lexicon.tables[1]))
    tagger = r"printf '# a\n1\tFall\tfall\tVERB\t_\t_\t0\troot\t_\t_\n\n'"
    searcher = open_searcher(french, tm=lexicon, method="all", tagger=tagger)
    assert set(weights(searcher, "fall")) == {("fall", "tombe")}


@pytest.mark.parametrize(
    ("way", "query", "expected"),
    [
        ("keep", "Kowalczyk", ["mayor"]),
        ("drop", "Kowalczyk", []),
        ("keep", "2.16 million", ["price"]),
        ("keep", "konvektio", []),
        ("cognates", "konvektio", ["science"]),
        ("cognates", "конвекция", ["science"]),
        ("ngrams", "konvektio", ["science"]),
        ("compounds", "gardenbridge", ["potato", "price"]),
    ],
)
def test_unknown_words(french, model, way, query, expected):
    assert sorted(ids(open_searcher(french, tm=model, unknown=way).rank(query))) == expected


def test_a_translation_is_found_inside_compounds(indexed):
    path = indexed({"a": "Das Sommertheater", "b": "Der Hochsommer", "c": "Der Winter"}, "de")
    lexicon = lexicon_of({("summer", "sommer"): 1}, ("en", "de"))
    assert sorted(ids(open_searcher(path, tm=lexicon).rank("summer"))) == ["a", "b"]


def test_chinese_is_found_however_it_is_cut(indexed):
    path = indexed({"a": "图书馆周末开放。", "b": "他在看地图。", "c": "渡轮很慢。"}, "zh")
    lexicon = lexicon_of({("book", "图书"): 1, ("ferryboat", "渡船"): 1}, ("en", "zh"))
    searcher = open_searcher(path, tm=lexicon)
    assert ids(searcher.rank("book"))[0] == "a"
    assert ids(searcher.rank("ferryboat")) == ["c"]
    assert not open_searcher(path, tm=lexicon, unknown="keep").rank("ferryboat")
    assert searcher.search("book").hits[0].snippet.matches[0][:3] == (0, 2, "book")
    assert ids(open_searcher(path).rank("书馆")) == ["a"]


def test_a_chinese_query_word_falls_back_on_its_parts(indexed):
    lexicon = lexicon_of({("图书", "books"): 1}, ("zh", "en"))
    assert ids(open_searcher(indexed({"a": "old books"}, "en"), tm=lexicon).rank("图书馆")) == ["a"]


def test_a_name_is_found_by_its_sound(indexed):
    from tmtrain.names.training import train_names

    kana = {"ka": "カ", "ri": "リ", "to": "ト", "na": "ナ", "mi": "ミ", "so": "ソ"}
    names = [(a + b + c, kana[a] + kana[b] + kana[c]) for a in kana for b in kana for c in kana]
    bundle = train_names(names, ("en", "ja"))
    path = indexed({"a": "カリトナさんの家", "b": "ミソミカさんの家"}, "ja")
    assert ids(open_searcher(path, tm=bundle, unknown="names").rank("Karitona")) == ["a"]


def test_a_pivot_joins_two_models(french, model):
    german = lexicon_of({("brücke", "bridge"): 1}, ("de", "en"))
    assert ids(open_searcher(french, from_lang="de", tm=[german, model]).rank("Brücke")) == [
        "price"
    ]


def test_machine_translation_of_queries_and_documents(indexed):
    path = indexed(FRENCH, "fr", translate_to="en", translator="sed s/pont/{to}trance/")
    options = {"from_lang": "en", "translator": "sed s/orchard/verger/"}
    for method, expected in {
        "mt-query": ["apple"],
        "mt-document": ["price"],
        "mt-query+mt-document": ["apple", "price"],
    }.items():
        hits = search(path, "orchard entrance; $(exit 1)", method=method, **options).hits
        assert [hit.snippet.text for hit in hits] == [FRENCH[name] for name in expected]


@pytest.mark.parametrize("method", ["parallel-feedback", "gvsm", "lsi"])
def test_searching_with_a_corpus_alone(french, tmp_path, method):
    corpus = tmp_path / "pairs.tsv"
    corpus.write_text("".join(f"the {a}\tle {b}\n" * n for (a, b), n in PAIRS.items()), "utf-8")
    searcher = open_searcher(french, from_lang="en", corpus=corpus, method=method)
    assert [searcher.search(word).hits[0].id for word in ("library", "river")] == ["mayor", "river"]
    assert searcher.rank("zzqx") == []


def test_expansion_before_and_after_translation(french, model, indexed):
    assert "money" in ids(open_searcher(french, tm=model, expand="after").rank("farmers"))
    english = indexed({"a": "a viaduct is a bridge", "b": "a goat"}, "en")
    searcher = open_searcher(french, tm=model, expand="before", source_index=english)
    assert ids(searcher.rank("viaduct"))[0] == "price"


@pytest.mark.parametrize("merge", ["score", "rank", "round-robin"])
def test_a_mixed_collection_is_searched_in_each_language(indexed, model, merge):
    texts = {
        "en": "The old bridge over the river was closed for the whole of the winter.",
        "fr": "Le vieux pont sur le fleuve est resté fermé pendant tout l'hiver.",
        "de": "Die alte Brücke über den Fluss war den ganzen Winter lang geschlossen.",
    }
    models = [model, lexicon_of({("bridge", "brücke"): 1}, ("en", "de"))]
    options = {"from_lang": "en", "tm": models, "merge": merge, "weights": {"de": 9}}
    hits = search(indexed(texts, None), "bridge", **options).hits
    assert sorted(hit.id for hit in hits) == sorted(hit.language for hit in hits) == sorted(texts)
    assert hits[0].id == "de"


def test_hits_show_matches_and_a_gloss(indexed, model):
    path = indexed(
        {"long": "Il pleut. " * 40 + "Les ponts du jardin sont verts. " + "Il neige. " * 40}, "fr"
    )
    snippet = search(path, "garden bridge", tm=model).hits[0].snippet
    marked = [(snippet.text[match.start : match.end], match.word) for match in snippet.matches]
    assert marked == [("ponts", "bridge"), ("jardin", "garden")]
    assert snippet.text[0] == snippet.text[-1] == "…"
    assert "du garden sont" in snippet.gloss


def test_a_searcher_can_be_steered(french, model):
    searcher = open_searcher(french, tm=model)
    steered = searcher.search("bank", off=[("bank", "banque")], added=[("Bank", "Serre")])
    assert sorted(hit.id for hit in steered.hits) == ["river", "science"]
    assert searcher.search("bank", 3, offset=1).hits == searcher.search("bank", 3).hits[1:]
    assert searcher.more_like("bank").hits[0].id == "money"
    assert searcher.document("river", "bank").text.matches[0][:2] == (23, 27)


def test_a_long_query_with_many_translations(indexed):
    pairs = {(f"q{word}", f"t{word}x{n}"): n + 1 for word in range(300) for n in range(20)}
    path = indexed(
        {f"d{n}": " ".join(f"t{word}x{n}" for word in range(300)) for n in range(20)}, "fr"
    )
    for method in ("auto", "cohesion", "walk"):
        searcher = open_searcher(path, tm=lexicon_of(pairs, ("en", "fr")), method=method)
        assert ids(searcher.rank(" ".join(f"q{word}" for word in range(300))))[0] == "d19"


def test_marks_are_no_syntax_and_equal_hits_keep_their_order(indexed):
    path = indexed({"z": "C at a low price", "a": "C at a low price"}, "en")
    first, second = search(path, 'C++ (price: "low")', k=10).hits
    assert (first.id, second.id, first.score) == ("z", "a", second.score)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tm": lexicon_of({("a", "b"): 1}, ("en", "de"))}, "German.*French"),
        ({"method": "psq"}, "needs a model of English"),
        ({"method": "psk"}, "Unknown method 'psk'"),
        ({"method": "dense"}, "--dense"),
        ({"method": "mt-document"}, "--translate-to en"),
        ({"method": "lsi"}, "--corpus"),
        ({"expand": "before"}, "--source-index"),
        ({"b": 2}, "b must be a number from 0 to 1"),
        ({"k": 0}, "at least 1"),
        ({"weights": {"de": 2}}, "does not use"),
        ({"translator": "echo a; echo b"}, "wrote 2 lines for 1"),
        ({"translator": "echo broken >&2; exit 3"}, "status 3: broken"),
    ],
)
def test_mistakes_are_named(french, options, message):
    with pytest.raises(TwinmineError, match=message):
        search(french, "bank", from_lang="en", **options)


def test_a_title_or_a_heading_counts_for_more(indexed):
    path = indexed(
        {"text": "Goats\nferry ferry times and fares", "heading": "Ferry\nall times and all fares"},
        "en",
    )
    assert ids(open_searcher(path).rank("ferry")) == ["heading", "text"]
    assert ids(open_searcher(path, title_weight=0).rank("ferry")) == ["text", "heading"]
