from tests.tmtrain.phrases.manual import PAIRS, TERMS
from tmtrain.phrases.linked import LinkedText
from tmtrain.phrases.terms import find_terms, glossary_of
from tmtrain.training import link_pairs


def test_the_glossary_leads_with_whole_terms():
    linked = link_pairs(PAIRS, ("en", "fr"), method="grow-diag-final-and")
    glossary = glossary_of(find_terms(LinkedText.of(linked)), min_words=2)
    expected = {pair for pair in TERMS.items() if " " in pair[1]}
    assert {term.texts for term in glossary[: len(expected)]} == expected


def test_no_links_give_no_terms():
    assert find_terms(LinkedText.of([])) == []
