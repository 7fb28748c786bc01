import gzip
import logging
import string

import pytest

from bitext.errors import TwinmineError
from bitext.phrases import written
from tmtrain.lexicons.exchange import detect_format, read_lexicon

CEDICT = """\
# A comment
資料庫 资料库 [zi1 liao4 ku4] /database/CL:個|个[ge4]/
吃 吃 [chi1] /to eat/(coll.) to live on sth; to absorb (of paper/cloth)/
this line is broken
喫 吃 [chi1] /variant of 吃[chi1]/
里昂 里昂 [Li3 ang2] /Lyon, a city where two rivers meet/
王 王 [Wang2] /surname Wang/
"""
EDICT = """\
　？？？ /EDICT, a test file/
犬 [いぬ] /(n) (1) dog (the animal)/(n) (2) spy/(P)/
狗 [く] /(n) (arch) dog/
食べる;喰べる(iK) [たべる] /(v1,vt) to eat/EntL1X/
林檎 [りんご] /(n) (uk) apple/
勉強 [べんきょう] /(n,vs) study/
壊れた行
"""
TEI = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE TEI SYSTEM "freedict-P5.dtd">
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>
<title>French-English FreeDict Dictionary</title></titleStmt></fileDesc></teiHeader><text><body>
<entry><form><orth>pomme de terre</orth></form><gramGrp><pos>n</pos></gramGrp>
 <sense><cit type="trans"><quote>potato</quote></cit><def>tubercule</def>
 <cit type="example"><quote>une pomme de terre cuite</quote>
  <cit type="trans"><quote>a baked potato</quote></cit></cit></sense></entry>
<entry><sense><def>lost</def></sense></entry>
<entry><form><orth>clé</orth><orth>clef</orth></form>
 <sense><def>key, clef <note>music</note></def></sense></entry>
<entry><form><orth>yeux</orth></form>
 <sense><note type="def">Plural of <ref>œil</ref>: eye</note></sense></entry>
</body></text></TEI>
"""


@pytest.fixture
def saved(tmp_path, caplog):
    log = logging.getLogger("twinmine")
    log.addHandler(caplog.handler)

    def save(text, name="words.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    yield save
    log.removeHandler(caplog.handler)


def words(lexicon, word, language):
    return [written(entry.word) for entry in lexicon.translations(word, language)]


def test_cedict(saved, caplog):
    lexicon = read_lexicon(saved(CEDICT))
    assert words(lexicon, "吃", "zh") == ["eat", "live on", "absorb"]
    assert lexicon.translations("eat", "en")[0].parts_of_speech == ("VERB",)
    assert words(lexicon, "Database", "en") == ["资料库", "資料庫"]
    assert words(lexicon, "资料库", "zh") == ["database"]
    assert words(lexicon, "里昂", "zh") + words(lexicon, "王", "zh") == ["lyon", "wang"]
    assert "words.txt, line 4" in caplog.text and "skipped 1 malformed entry" in caplog.text


def test_cedict_in_one_script_and_either_order(saved):
    lexicon = read_lexicon(saved(CEDICT), ("en", "zh-Hant"))
    assert lexicon.languages == ("en", "zh-Hant")
    assert words(lexicon, "database", "en") == ["資料庫"]
    with pytest.raises(TwinmineError, match="French"):
        read_lexicon(saved(CEDICT), ("en", "fr"))


@pytest.mark.parametrize("encoding", ["euc_jp", "utf-8"])
def test_edict(saved, caplog, encoding):
    lexicon = read_lexicon(saved(EDICT, "edict", encoding))
    assert words(lexicon, "犬", "ja") == ["dog", "spy"]
    assert words(lexicon, "dog", "en") == ["犬", "狗"]
    assert words(lexicon, "eat", "en") == ["食べる", "喰べる"]
    assert words(lexicon, "apple", "en") == ["林檎", "りんご"]
    assert lexicon.translations("勉強", "ja")[0].parts_of_speech == ("NOUN",)
    assert "line 7" in caplog.text


def test_tei(saved, caplog):
    lexicon = read_lexicon(saved(TEI))
    assert lexicon.languages == ("fr", "en")
    assert lexicon.translations("Pomme de terre", "fr") == [("potato", 1, ("words",), ("NOUN",))]
    assert words(lexicon, "clé", "fr") == words(lexicon, "clef", "fr") == ["key", "clef"]
    assert words(lexicon, "yeux", "fr") == ["eye"]
    assert "line 9: an entry with no headword" in caplog.text


@pytest.mark.parametrize("broken", ["pot&ato", "pot<ato", "<b>potato"])
def test_broken_xml_costs_one_entry_at_most(saved, caplog, broken):
    lexicon = read_lexicon(saved(TEI.replace(">potato", f">{broken}")))
    assert words(lexicon, "yeux", "fr") == ["eye"]
    assert words(lexicon, "clé", "fr") == ["key", "clef"]
    assert set(words(lexicon, "pomme de terre", "fr")) <= {"potato"}
    assert "line 6" in caplog.text or "line 5" in caplog.text


def test_tei_reads_no_other_file(saved):
    secret = saved("hidden", "secret.txt")
    entity = f'TEI [<!ENTITY x SYSTEM "{secret.as_uri()}">]'
    lexicon = read_lexicon(
        saved(TEI.replace('TEI SYSTEM "freedict-P5.dtd"', entity).replace("key", "&x;"))
    )
    assert "hidden" not in lexicon.words[1]


def test_dictd(saved, caplog, tmp_path):
    digits = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    articles = {
        "00databaseinfo": "About\nthis file\n",
        "hund": "Hund /hʊnt/ <masc, n>\n [zool.] dog <n>, hound <n>\n"
        '   "der Hund"  - the dog\n see: {Katze}\n',
        "laufen": "laufen /laufn/ <v>\n1. to run\nschnell gehen\n2. to walk (on foot)\n",
    }
    text, index = b"", ""
    for word, article in articles.items():
        place = (digits[n // 64] + digits[n % 64] for n in (len(text), len(article.encode())))
        index += "\t".join([word, *place]) + "\n"
        text += article.encode()
    (tmp_path / "freedict-deu-eng.dict.dz").write_bytes(gzip.compress(text))
    path = saved(f"{index}weit\t///\tB\n", "freedict-deu-eng.index")
    for either in (path, tmp_path / "freedict-deu-eng.dict.dz"):
        lexicon = read_lexicon(either)
        assert lexicon.words == (["hund", "laufen"], ["dog", "hound", "run", "walk"])
    assert lexicon.translations("hund", "de")[0].parts_of_speech == ("NOUN",)
    assert "line 4: points past the end" in caplog.text
    path.unlink()
    with pytest.raises(TwinmineError, match="needs both"):
        read_lexicon(tmp_path / "freedict-deu-eng.dict.dz")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("tea\tthé\ncoffee\tcafé\n", "utf-8"),
        ("tea thé\ncoffee café\n", "utf-8"),
        ("Tea\tThé\r\n\r\ncoffee\tcafé\r\n", "utf-16"),
        ('English,French\n"tea","thé"\n,\ncoffee,café\n', "utf-8-sig"),
        ("Drinks;\nfrançais;anglais\nthé;tea\ncafé;coffee\n", "utf-8"),
        ("id,en,fr,note\n1,tea,thé,hot\n2,coffee,café,\n", "utf-8"),
        ("tea @ thé\ncoffee @ café\n", "utf-8"),
    ],
)
def test_lists_as_people_save_them(saved, text, encoding):
    lexicon = read_lexicon(saved(text, encoding=encoding), ("en", "fr"))
    assert lexicon.words == (["tea", "coffee"], ["thé", "café"])


def test_a_third_column_weighs_and_faults_are_named(saved, caplog):
    path = saved("bank\tbanque\t3\nbank\trive\t1\nalone\nbank\tbord\tmany\nshore\trive\t1\n")
    lexicon = read_lexicon(path, ("en", "fr"))
    assert [entry[:2] for entry in lexicon.translations("bank", "en")] == [
        ("banque", 0.75),
        ("rive", 0.25),
    ]
    assert "line 3" in caplog.text and "line 4" in caplog.text and "skipped 2" in caplog.text


@pytest.mark.parametrize(
    "weights",
    [("1,500", "500"), ("1.500", "500,0"), ("1 500", "500"), ("0,750", "0,250"), ("75%", "25%")],
)
def test_weights_as_spreadsheets_show_them(saved, weights):
    path = saved("bank\tbanque\t{}\nbank\trive\t{}\n".format(*weights))
    assert read_lexicon(path, ("en", "fr")).translations("bank", "en")[0].probability == 0.75


def test_what_cannot_be_read_says_why(saved):
    with pytest.raises(TwinmineError, match="--langs"):
        read_lexicon(saved("tea\tthé\n"))
    with pytest.raises(TwinmineError, match="is empty"):
        detect_format(saved("\n"))
    with pytest.raises(TwinmineError, match="holds no translations"):
        read_lexicon(saved("just one long line of prose\n"), ("en", "fr"))
    with pytest.raises(TwinmineError, match="not JSON"):
        read_lexicon(saved('{"a": {"b": 0.5'), ("en", "fr"))


@pytest.mark.parametrize("header", ["Spanish,English", "es,EN", "es-MX,English"])
def test_a_header_may_stand_for_langs(saved, header):
    assert read_lexicon(saved(f"{header}\ncasa,house\nperro,dog\n")).languages == ("es", "en")


def test_words_that_look_like_codes_are_no_header(saved):
    with pytest.raises(TwinmineError, match="--langs"):
        read_lexicon(saved("is\test\ntea\tthé\n"))


def test_a_cell_may_list_several_translations(saved):
    text = "perro\tdog, hound (old)\nbanco\tbank; bench\nsí, claro\tyes, sure\ncoma\t,\n"
    lexicon = read_lexicon(saved(text), ("es", "en"))
    assert words(lexicon, "perro", "es") == ["dog", "hound"]
    assert words(lexicon, "bench", "en") == ["banco"]
    assert words(lexicon, "yes, sure", "en") == ["sí , claro"]
    assert words(lexicon, "coma", "es") == [","]


@pytest.mark.parametrize(
    ("language", "pointed", "plain"),
    [("ar", "كِتَاب", "كتاب"), ("he", "סֵפֶר", "ספר"), ("ru", "кни\u0301га", "книга")],
)
def test_a_pointed_headword_matches_ordinary_text(saved, language, pointed, plain):
    lexicon = read_lexicon(saved(f"{pointed}\tbook\n"), (language, "en"))
    assert words(lexicon, "book", "en") == [plain]
    assert words(lexicon, pointed, language) == words(lexicon, plain, language) == ["book"]
