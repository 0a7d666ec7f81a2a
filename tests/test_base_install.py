"""The built wheel, in fresh interpreters of an environment without torch."""

import json
import re
import textwrap
from pathlib import Path

import pytest

README = Path(__file__).parents[1] / "README.md"
TEXT = "Eating garlic protects you from the coronavirus"


@pytest.fixture
def run_script(base_install, tmp_path):
    def run(source, *arguments):
        script = tmp_path / "script.py"
        script.write_text(textwrap.dedent(source), encoding="utf-8")
        return base_install("python", script, *arguments)

    return run


def test_the_sample_command(base_install):
    rows = list(map(json.loads, base_install("covid-disinfo", "annotate", "--sample").splitlines()))
    assert len(rows) == 12
    assert len({row["category"] for row in rows}) >= 8


def test_the_readme_example(run_script):
    source = "\n".join(re.findall(r"```python\n(.*?)```", README.read_text("utf-8"), re.DOTALL))
    assert run_script(source).startswith("MedAdv")


def test_others_pay_nothing_for_us(run_script):
    loaded = run_script("""
        import importlib.util, sys, spacy
        assert importlib.util.find_spec("torch") is None
        spacy.blank("en")
        print(*sys.modules)
    """).split()
    assert "spacy_covid_disinfo.pipeline.cantm" in loaded
    assert not {"onnxruntime", "tokenizers", "contractions", "langdetect", "sklearn"} & set(loaded)


def test_saved_pipelines_and_docs_open_offline_without_pickle(run_script, tmp_path):
    written = run_script(
        f"""
        import json, sys, spacy
        from spacy.tokens import DocBin
        nlp = spacy.blank("en")
        for name in ("cantm", "veracity_matcher", "media_type_matcher", "platform_matcher",
                     "tweet_language", "tweet_normalizer"):
            nlp.add_pipe(name)
        doc = nlp({TEXT!r})
        nlp.to_disk(sys.argv[1])
        DocBin(docs=[doc], store_user_data=True).to_disk(sys.argv[2])
        print(json.dumps([doc.cats, doc._.category, doc._.topics, doc._.topic_words]))
        """,
        *(paths := (tmp_path / "pipeline", tmp_path / "docs.spacy")),
    )
    read = run_script(
        """
        import json, sys, spacy
        from spacy.tokens import DocBin

        def forbid(event, arguments):
            assert event not in ("socket.connect", "socket.getaddrinfo", "pickle.find_class"), event

        sys.addaudithook(forbid)
        nlp = spacy.load(sys.argv[1])
        [stored] = DocBin().from_disk(sys.argv[2]).get_docs(nlp.vocab)
        for doc in (stored, nlp(stored.text)):
            print(json.dumps([doc.cats, doc._.category, doc._.topics, doc._.topic_words]))
        """,
        *paths,
    )
    assert read == written * 2


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_two_processes_after_a_prediction(run_script, start_method):
    output = run_script(f"""
        import json, multiprocessing, spacy_covid_disinfo

        if __name__ == "__main__":
            multiprocessing.set_start_method({start_method!r})
            nlp = spacy_covid_disinfo.load()
            texts = [{TEXT!r}, "", "5G towers spread it, says a video", "masks work"] * 3
            for n_process in (1, 2):
                docs = nlp.pipe(texts, n_process=n_process, batch_size=2)
                print(json.dumps([[doc.text, doc.cats, *doc.user_data.values()] for doc in docs]))
    """)
    one, two = output.splitlines()
    assert "MedAdv" in one
    assert one == two


def test_another_package_keeps_its_extensions(run_script):
    output = run_script(f"""
        import warnings, spacy
        from spacy.tokens import Doc
        Doc.set_extension("topics", getter=lambda doc: "theirs")
        Doc.set_extension("category", default="theirs")
        nlp = spacy.blank("en")
        with warnings.catch_warnings(record=True) as caught:
            nlp.add_pipe("cantm")
        print(nlp({TEXT!r})._.topics, nlp.make_doc("x")._.category)
        print(*(warning.message for warning in caught))
    """)
    assert output.startswith("theirs theirs\n")
    assert "doc._.topics was registered" in output
    assert "doc._.category was registered" in output


def test_training_names_the_extra(run_script):
    output = run_script(f"""
        import spacy
        from spacy.training import Example
        nlp = spacy.blank("en")
        nlp.add_pipe("cantm")
        try:
            nlp.update([Example.from_dict(nlp.make_doc({TEXT!r}), {{"cats": {{"MedAdv": 1}}}})])
        except ImportError as error:
            print(error, nlp({TEXT!r})._.category)
    """)
    assert "[train]" in output
    assert output.endswith("MedAdv\n")
