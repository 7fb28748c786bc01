import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bitext.errors import TwinmineError
from bitext.formats.documents import read_documents
from bitext.formats.runs import read_qrels, read_run, run_id, write_run
from bitext.formats.topics import read_topics, without_requests


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "file").write_text(text, encoding)
        return tmp_path / "file"

    return save


@pytest.mark.parametrize(
    "text",
    [
        '{"id": 7, "title": "Boats", "text": "R&D < 5 é"}\n',
        '\n{"doc_id": "7", "title": "Boats", "body": "R&D < 5 é"}\r\n\r\n',
        '[\n{"_id": "7", "title": "Boats", "contents": "R&D < 5 é"}\n]',
        "7\tBoats\tR&D < 5 é\n",
        "My documents\n\nText\tDoc ID\tTitle\nR&D < 5 é\t7\tBoats\n",
        "id;title;text\r\n7;Boats;R&D < 5 é\r\n",
        "<DOC>\n<DOCNO> 7 </DOCNO><DATE>1</DATE>\n<HEADLINE><P>Boats</P></HEADLINE>\n"
        "<TEXT><!-- note -->\nR&amp;D < 5\né</TEXT></DOC>",
        "<doc><docno>7</docno><title>Boats</title>R&D < 5 é",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_documents_in_every_layout(saved, text, encoding):
    assert [one[:3] for one in read_documents(saved(text, encoding))] == [
        ("7", "R&D < 5 é", "Boats")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "<top>\n<num> Number: 7\n<title> Topic: Boats\n<desc> Description:\nFind documents about\n"
        "sails.\n<narr> Narrative: More.\n</top>",
        "<top><num>7</num><EN-title>Boats</EN-title><EN-desc>sails.</EN-desc></top>",
        '<?xml version="1.0"?><topics><topic lang="en"><identifier>7</identifier>'
        "<title>Boats</title><description>sails.</description></topic></topics>",
        "7\tBoats\tsails.\n",
        "qid,description,title\n7,sails.,Boats\n",
        json.dumps({"query_id": 7, "title": "Boats", "description": "sails."}),
        json.dumps(
            {
                "topic_id": "7",
                "topics": [
                    {"lang": "fra", "topic_title": "Bateaux"},
                    {"lang": "eng", "topic_title": "Boats", "topic_description": "sails."},
                ],
            }
        ),
    ],
)
def test_topics_in_every_layout(saved, text):
    assert read_topics(saved(text), language="en") == {"7": "Boats"}
    assert read_topics(saved(text), "title,desc", "en") == {"7": "Boats sails."}


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Find reports on the harvest", "the harvest"),
        ("A relevant document will discuss tides", "tides"),
        ("Trouver des documents sur les marées", "les marées"),
        ("Finde Dokumente über Ebbe", "Ebbe"),
        ("查找有关潮汐的文章。", "潮汐"),
        ("Find and replace in documents", "Find and replace in documents"),
        ("Find documents", "Find documents"),
    ],
)
def test_requests_are_removed(written, expected):
    assert without_requests(written) == expected


@given(st.dictionaries(st.text("a é\t/", min_size=1), st.integers(1, 999), min_size=1))
def test_a_run_comes_back(tmp_path_factory, scores):
    file, path = io.StringIO(), tmp_path_factory.getbasetemp() / "run.txt"
    write_run([("q", list(scores.items()))], file, "my run")
    path.write_text(file.getvalue(), "utf-8-sig")
    assert read_run(path) == {"q": {run_id(name): score for name, score in scores.items()}}


@pytest.mark.parametrize("text", ["q 0 d 2\n", "query-id\tcorpus-id\tscore\nq\td\t2\n"])
def test_judgements(saved, text):
    assert read_qrels(saved(text)) == {"q": {"d": 2}}


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_documents, '{"id": 1, "text": ""}\n{"id": 2,', "line 2: not valid JSON"),
        (read_documents, '{"text": "a"}', "line 1: the document has no id"),
        (read_documents, '{"id": 1, "words": "a"}', "line 1: the document has no text"),
        (read_topics, "1\ta\n1\tb\n", "line 2: the topic 1 comes a second time"),
        (read_topics, "boats and sails\n", "line 1: expected an id, a tab"),
        (read_topics, "", "holds no topics"),
        (read_run, "1 Q0 d 1 2 x\n1 Q0 d 2 1 x\n", "line 2: d comes twice"),
        (read_run, "1 0 d 1\n", "line 1: expected `topic Q0"),
        (read_qrels, "1 0 d 1\n1 e 1\n", "line 2: expected `topic 0"),
        (read_qrels, "1 0 d 0\n", "no document as relevant"),
    ],
)
def test_faults_are_named_by_line(saved, read, text, message):
    with pytest.raises(TwinmineError, match=message):
        list(read(saved(text)))
