import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy
import srsly

from spacy_covid_disinfo.corpus.rows import InputError
from spacy_covid_disinfo.training.convert import convert
from spacy_covid_disinfo.training.encoded import corpus_labels, read_docs
from spacy_covid_disinfo.training.sources import text_key

ASSETS = Path(__file__).parents[1] / "assets"


def test_project_run_all(copy_checkout, tiny_bert):
    project = copy_checkout()
    config = (project / "configs/cantm.cfg").read_text()
    config = config.replace("intfloat/e5-small-v2", tiny_bert).replace("layers = 10", "layers = 2")
    (project / "tiny.cfg").write_text(config)
    command = [
        sys.executable,
        "-m",
        "spacy",
        "project",
        "run",
        "all",
        ".",
        "--vars.config",
        "tiny.cfg",
    ]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr

    work = project / "work"
    folds = srsly.read_json(work / "metrics/cross_validation.json")["with_explanation"]["folds"]
    assert [sum(sum(row.values()) for row in f["cats_confusion"].values()) for f in folds] == [
        20
    ] * 5
    tests = srsly.read_json(work / "metrics/test.json")
    assert tests.keys() == {"test/claims", "test/posts", "test/everyday"}
    nlp = spacy.load(work / "pipeline")
    assert nlp("Garlic cures the virus")._.category in nlp.get_pipe("cantm").labels
    assert nlp.config["paths"]["train"] is None
    [wheel] = work.glob("packages/*/dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        [metadata] = [name for name in archive.namelist() if name.endswith("METADATA")]
        requirements = archive.read(metadata).decode().replace("_", "-")
    assert "Requires-Dist: spacy-covid-disinfo" in requirements


def texts_in(corpus, pattern):
    return [doc.text for path in corpus.glob(f"{pattern}.spacy") for doc in read_docs(path)]


def test_test_texts_and_their_copies_stay_out_of_training(tmp_path):
    data, corpus = tmp_path / "data", tmp_path / "corpus"
    for folder in ("category", "stance", "fake", "analysis"):
        (data / folder).mkdir(parents=True)
    in_fold = "Pickled walnuts soaked overnight in vinegar repel the virus for a fortnight"
    in_test = "Zeppelins will spray lavender over every harbour on Tuesday evening"
    in_other_test = "Lighthouse keepers are immune because of the salty drizzle"
    claims = list(srsly.read_jsonl(ASSETS / "starter/category/claims.jsonl"))
    copies = [in_fold.upper(), f"Wow: {in_fold} https://t.co/a", in_test, f"{in_other_test}!"]
    claims += [{"claim": text, "category": "MedAdv", "split": "train"} for text in copies]
    claims += [{"claim": in_fold, "category": "MedAdv", "fold": fold} for fold in (0, 1)]
    claims += [{"claim": "Quinces keep nurses healthy", "category": "medadv", "fold": 1}]
    claims += [{"claim": "Kayaks are banned", "explanation": "No.", "category": "PubAuth",
                "runner_up": "PubRec", "split": "train"}]  # fmt: skip
    srsly.write_jsonl(data / "category/claims.jsonl", claims)
    srsly.write_jsonl(
        data / "stance/posts.jsonl", [{"text": in_test, "category": "PubAuth", "split": "test"}]
    )
    (data / "fake/constraint_test.csv").write_text(f"id,tweet,label\n1,{in_other_test},fake\n")
    (data / "analysis/ifcn.csv").write_text(
        f"Claim,Category\n{in_fold},Cures\nOtters carry it,Spread\n"
    )
    convert(data, ASSETS, corpus)

    seen = " ".join(t for part in ("train/*", "dev", "unlabelled") for t in texts_in(corpus, part))
    assert not [word for word in ("walnuts", "zeppelins", "lighthouse") if word in seen.lower()]
    assert texts_in(corpus, "unlabelled") == ["Otters carry it"]
    assert texts_in(corpus, "test/posts") == [in_test]
    [quinces] = read_docs(corpus / "folds/0/train.spacy")
    assert quinces.cats["MedAdv"] == 1
    train = {doc.text: doc.cats for doc in read_docs(corpus / "train/claims.spacy")}
    assert train["Kayaks are banned"] == train["Kayaks are banned No."]
    assert train["Kayaks are banned"]["PubRec"] == pytest.approx(0.3)


def test_own_labels_get_none_of_our_posts(tmp_path):
    (tmp_path / "category").mkdir()
    rows = [f"story{n} topic{n};{'even' if n % 2 else 'odd'}" for n in range(100)]
    (tmp_path / "category/mine.csv").write_text("\n".join(["My labels", "Text;Label", *rows]))
    sizes = convert(tmp_path, ASSETS, tmp_path / "corpus")
    assert sizes.keys() == {"train/claims", "dev", "test/claims"}
    assert sum(sizes.values()) == 100


def test_labels_as_tools_export_them(tmp_path):
    (tmp_path / "category").mkdir()
    labels = [True, False, ["false"], 1, 1.0]
    rows = [{"text": f"story{n} topic{n}", "label": labels[n % 5]} for n in range(100)]
    srsly.write_jsonl(tmp_path / "category/mine.jsonl", rows)
    assert "unlabelled" not in convert(tmp_path, ASSETS, tmp_path / "corpus")
    assert corpus_labels(tmp_path / "corpus") == ["1", "False", "True"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,class\nmasks,x", "no column called category"),
        ("a.json", "[]", "must end in"),
        ("a.jsonl", '{"text": "masks", "label": ["x", "y"]}', "line 1: expected one value"),
    ],
)
def test_labels_are_never_passed_over(tmp_path, name, content, message):
    (tmp_path / "category").mkdir()
    (tmp_path / "category" / name).write_text(content)
    with pytest.raises(InputError, match=message):
        convert(tmp_path, ASSETS, tmp_path / "corpus")


def test_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match="nothing to train on"):
        convert(tmp_path, ASSETS, tmp_path / "corpus")


def test_text_keys_never_change():
    assert text_key("@who Masks WORK! https://t.co/a") == "0fff2d2857bd82dd"
