import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitext.sentences import join_sentences, split_sentences

THAI = "ร้านเปิดทุกวันตั้งแต่เก้าโมงเช้า" * 3


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("ur", "دکان کھلی ہے۔ |کل آئیں۔"),
        ("hi", "दुकान खुली है। |कल आइए।"),
        ("zh-Hans", "商店开门了。|明天再来。"),
        ("zh", "他说：“好。”|我走了！|你呢？"),
        ("ja", "「はい。」と彼は言った。|雨だった。"),
        ("el", "Πού είναι; |Εδώ."),
        ("ka", "მაღაზია ღიაა. |ხვალ მოდით."),
        ("th", f"{THAI} |{THAI} วันนี้"),
        ("en", "Bring fruit, e.g. Gala apples."),
        ("pl", "Przynieś owoce, np. Gala. |Dziękuję."),
        ("en", "Mr. Hale met J. R. Ames. |See Sec. 3 and No. 5. |I said no. |Then he left."),
        ("en", 'It is "good." |Is it? |Yes! |Version 2.4.1 is on example.org now.'),
        ("en", '"Why?" she asked. |Wait... what?'),
        ("en", "Chapter 3. Setting up"),
        ("en", "1.2. Setting up"),
        ("en", "It opened in May.[3] |It closed in June."),
        ("en", "He was 21. |She was 30."),
        ("de", "Am 3. Mai kam z. B. Dr. Roth. |Es war 1990. |Gut."),
        ("fr", "« Bonjour. » |M. Roux part. |Quoi ? |Rien."),
        ("es", "Hola. |¿Qué tal? |Bien."),
        ("cy", "Mae'r siop ar agor. |Dewch yfory."),
    ],
)
def test_splits(language, expected):
    sentences = [sentence.strip() for sentence in expected.split("|")]
    assert split_sentences(expected.replace("|", ""), language) == sentences


@given(st.text("aB1 .?。！”»)\n\u00a0;ก"), st.sampled_from(["en", "de", "zh", "el", "th"]))
def test_only_white_space_is_lost(text, language):
    sentences = split_sentences(text, language)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)


@pytest.mark.parametrize("text", ["." * 200_000 + "x", "a. " * 100_000, "ก" * 200_000])
def test_long_runs_are_no_trouble(text):
    assert len(split_sentences(text, "en")) == len(split_sentences(text, "th")) == 1


def test_joining_follows_the_script():
    assert join_sentences(["Go.", "", "Now."]) == "Go. Now."
    assert join_sentences(["他说：“好。”", "我走了。"]) == "他说：“好。”我走了。"
