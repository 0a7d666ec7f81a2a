import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import spacy_covid_disinfo
from spacy_covid_disinfo.cli import app
from spacy_covid_disinfo.corpus.posts import read_posts

GARLIC = "Garlic, lemon and hot water cure the coronavirus"
CLEAN = f'id,text\n1234567890123456789,"{GARLIC}"\n007,NA\n'


@pytest.fixture(scope="module")
def nlp():
    return spacy_covid_disinfo.load()


@pytest.fixture
def annotate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, content, *options, encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        result = CliRunner().invoke(app, ["annotate", name, *options], catch_exceptions=False)
        result.rows = [json.loads(line) for line in result.stdout.split("\n") if line]
        return result

    return run


def test_a_row_holds_every_extension(annotate, nlp):
    header = "What did you fact-check?,Who said/posted it?,Final rating,Explanation,Category,"
    [row] = annotate(
        "sheet.csv", f"{header}\nA photo shows a cure,WhatsApp,FALSE ,Tea is none.,Cures,"
    ).rows
    assert list(row) == [
        *("id", "text", "normalized", "detected_lang", "platforms", "media_types", "veracity"),
        *("category", "category_scores", "topics", "topic_words"),
    ]
    assert (row["id"], row["platforms"], row["veracity"]) == ("1", ["whatsapp"], "false")
    assert row["category_scores"] == nlp("A photo shows a cure Tea is none.").cats


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("posts.csv", CLEAN),
        ("POSTS.CSV", "\ufeff" + CLEAN.replace("\n", "\r\n").replace("id,text", " ID , Text ")),
        (
            "posts.csv",
            f"Posts\nMarch; all;\n\nid;text\n;\n1234567890123456789;{GARLIC}\n\n007;NA;;",
        ),
        ("posts.csv", f'id, text\n1234567890123456789, "{GARLIC}"\n007, NA'),
        ("posts.csv", f'id,text,"a long\nquestion"\n1234567890123456789,"{GARLIC}",\n007,NA,no'),
        ("posts.csv", f'_id,id,text,full_text\nx,1234567890123456789,Gar…,"{GARLIC}"\ny,007,NA,'),
        ("posts.tsv", f"text\tid\n{GARLIC}\t1234567890123456789\nNA\t007\n"),
        (
            "posts.jsonl",
            f'{{"id": 1234567890123456789, "Text": "{GARLIC}"}}\n\n{{"id": "007", "text": "NA"}}',
        ),
    ],
)
def test_files_as_people_save_them(annotate, name, content):
    result = annotate(name, content)
    assert result.exit_code == 0
    assert [(r["id"], r["text"]) for r in result.rows] == [
        ("1234567890123456789", GARLIC),
        ("007", "NA"),
    ]
    assert result.rows[0]["category"] == "MedAdv"


@pytest.mark.parametrize(("name", "header"), [("posts.txt", ""), ("posts.csv", "text\n")])
def test_one_post_a_line(annotate, name, header):
    rows = annotate(name, f"{header}{GARLIC}\n\nNone\n").rows
    assert [(row["id"], row["text"]) for row in rows] == [("1", GARLIC), ("2", "None")]


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ('1\t"Opens\n2\tplain\n3\ta 5"\n', ['"Opens', "plain", 'a 5"']),
        (
            '1\t"Masks work" says a nurse\n2\t"Never closed',
            ['"Masks work" says a nurse', '"Never closed'],
        ),
        ('1\t"Two\nlines"\n2\t"A ""quote"""\n', ["Two\nlines", 'A "quote"']),
    ],
)
def test_tsv_with_and_without_quoting(tmp_path, body, texts):
    (tmp_path / "a.tsv").write_text(f"id\ttext\n{body}")
    assert [post.text for post in read_posts(tmp_path / "a.tsv")] == texts


def test_a_post_is_never_taken_for_the_header(tmp_path):
    (tmp_path / "a.csv").write_text("text\nMasks work\nclaim, rating, origin\n")
    assert len(list(read_posts(tmp_path / "a.csv"))) == 2


def test_a_missing_id_is_not_made_up(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 2, "text": "a"}\n{"text": "b"}')
    assert [post.record["id"] for post in read_posts(tmp_path / "a.jsonl")] == ["2", ""]


def test_an_empty_text_keeps_its_row(annotate):
    [row] = annotate("posts.csv", "id,text\n5,\n").rows
    assert (row["text"], row["category"]) == ("", None)


def test_half_an_emoji(annotate):
    assert annotate("a.jsonl", r'{"text": "masks \ud83d"}').rows[0]["text"] == "masks \ufffd"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "one"}\n{"text": "one"}\n{"text": "cut\n{"text": "two"}'),
        ("a.jsonl", '{"text": "one"}\n{"text": "one"}\n[1]\n{"text": "two"}'),
        ("a.jsonl", '{"text": "one"}\n{"text": "one"}\n{"id": 1}\n{"text": "two"}'),
        ("a.jsonl", '{"text": "one"}\n{"text": "one"}\n{"text": ["x"]}\n{"text": "two"}'),
        ("a.csv", "id,text\n1,one\n2\n3,one\n4,two"),
        ("a.csv", "id,text\n1,one\n2,bare,comma\n3,one\n4,two"),
        ("a.csv", 'id,text\n1,one\n2,"quoted" badly\n3,one\n4,two'),
        pytest.param("a.txt", f"one\none\n{'x' * 1_000_001}\ntwo", id="too long"),
    ],
)
def test_a_broken_row_is_reported_and_the_rest_is_done(annotate, name, content):
    result = annotate(name, content)
    assert [row["text"] for row in result.rows] == ["one", "one", "two"]
    assert f"{name}, line 3" in result.stderr
    assert result.exit_code == 1


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "key,words\n1,x", [], "['key', 'words']"),
        ("a.jsonl", '{"words": "x"}', [], "--text-column"),
        ("a.csv", CLEAN, ["--text-column", "body"], "['id', 'text']"),
        ("a.pdf", CLEAN, [], ".csv"),
        ("a.csv", CLEAN, ["-o", "out.xls"], ".jsonl"),
        ("a.csv", CLEAN, ["-o", "./a.csv"], "also the input"),
        ("a.csv", CLEAN, ["--model", "nowhere"], "'nowhere'"),
        ("a.csv", CLEAN, ["--encoding", "morse"], "morse"),
    ],
)
def test_clear_errors(annotate, tmp_path, name, content, options, message):
    result = annotate(name, content, *options)
    assert result.exit_code == 2
    assert message in result.stderr
    assert (tmp_path / name).read_text() == content


def test_another_column_and_encoding(annotate):
    content = "key;Words\n1;São Paulo is closed"
    assert "--encoding" in annotate("a.csv", content, encoding="cp1252").stderr
    options = "--text-column", "words", "--encoding", "cp1252"
    assert annotate("a.csv", content, *options, encoding="cp1252").rows[0]["text"][:3] == "São"


def test_a_failed_run_leaves_the_old_output(annotate, tmp_path):
    (tmp_path / "out.jsonl").write_text("old")
    result = annotate("a.txt", "12345\n" * 3000 + "é", "-o", "out.jsonl", encoding="cp1252")
    assert result.exit_code == 2
    assert {path.name for path in tmp_path.iterdir()} == {"a.txt", "out.jsonl"}
    assert (tmp_path / "out.jsonl").read_text() == "old"


def test_csv_output_holds_no_formula(annotate, tmp_path):
    annotate("a.txt", f"=SUM(A1)\n@user hello\n{GARLIC}", "-o", "new/out.csv")
    with (tmp_path / "new/out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["text"] for row in rows] == ["'=SUM(A1)", "'@user hello", GARLIC]
    assert "garlic" in json.loads(rows[2]["topic_words"])


@given(st.lists(st.text(st.characters(codec="utf-8")), max_size=5), st.sampled_from(",;\t|"))
def test_any_table_reads_back(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert [post.text for post in read_posts(path)] == texts
