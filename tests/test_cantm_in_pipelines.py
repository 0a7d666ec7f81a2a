"""Saving, loading, sharing a process, and living long."""

import pickle
import shutil

import pytest
import spacy
import srsly
from spacy.tokens import Doc
from spacy.training import Example

import spacy_covid_disinfo

TEXT = "Eating garlic protects you from the coronavirus"


def with_cantm(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("cantm", config=config)
    return nlp


@pytest.fixture(scope="module")
def saved(shipped, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    shipped.to_disk(folder)
    return folder


def test_doc_bytes(shipped):
    doc = shipped(TEXT)
    copy = Doc(shipped.vocab).from_bytes(doc.to_bytes())
    assert srsly.json_dumps([*copy.user_data.values()]) == srsly.json_dumps(
        [*doc.user_data.values()]
    )


def test_every_way_to_load(shipped, saved):
    sourced = spacy.blank("en")
    sourced.add_pipe("cantm", source=spacy.load(saved))
    pipelines = [
        sourced,
        with_cantm(pretrained=str(saved)),
        with_cantm(pretrained=None).from_bytes(shipped.to_bytes()),
        spacy_covid_disinfo.load(saved),
        pickle.loads(pickle.dumps(shipped)),
    ]
    assert [nlp(TEXT).cats for nlp in pipelines] == [shipped(TEXT).cats] * len(pipelines)


def test_a_saved_pipeline_outlives_the_folder_it_came_from(shipped, saved, tmp_path):
    origin = shutil.copytree(saved, tmp_path / "origin")
    with_cantm(pretrained=str(origin)).to_disk(tmp_path / "copy")
    shutil.rmtree(origin)
    assert spacy.load(tmp_path / "copy")(TEXT).cats == shipped(TEXT).cats


def test_a_newer_format_is_refused(saved, tmp_path):
    folder = shutil.copytree(saved, tmp_path / "newer")
    srsly.write_json(folder / "cantm/cfg", srsly.read_json(folder / "cantm/cfg") | {"format": 99})
    with pytest.raises(ValueError, match="Upgrade"):
        spacy.load(folder)


def test_missing_weights_say_what_to_run():
    with pytest.raises(ValueError, match="spacy train"):
        with_cantm(pretrained=None)(TEXT)
    with pytest.raises(ValueError, match="two labels"):
        with_cantm(pretrained=None).initialize()
    for use in (lambda pipeline: pipeline(TEXT), lambda pipeline: pipeline.initialize()):
        with pytest.raises(FileNotFoundError, match="'acurate'.*accurate"):
            use(with_cantm(pretrained="acurate"))
    with pytest.raises(FileNotFoundError, match="accurate"):
        spacy_covid_disinfo.load("acurate")


def test_a_model_is_never_ignored_for_pretrained_weights(shipped):
    with pytest.raises(ValueError, match="set pretrained to null"):
        with_cantm(model=shipped.get_pipe("cantm").default_architecture)


def test_initialize_keeps_pretrained_weights(shipped, saved):
    examples = [Example.from_dict(shipped.make_doc(TEXT), {"cats": {"MedAdv": 1}})]
    for nlp in (with_cantm(), spacy.load(saved)):
        nlp.initialize()
        nlp.initialize(lambda: examples)
        assert nlp(TEXT).cats == shipped(TEXT).cats


def test_two_pipelines_share_the_extensions(recwarn):
    assert with_cantm()(TEXT)._.category == with_cantm()(TEXT)._.category == "MedAdv"
    assert not [warning for warning in recwarn if "doc._" in str(warning.message)]


def test_unique_links_leave_nothing_behind(shipped):
    def run(start):
        with shipped.memory_zone():
            texts = [f"masks work https://t.co/{n} @user{n}" for n in range(start, start + 50)]
            return {doc._.category for doc in shipped.pipe(texts)}

    labels = run(0)
    n_strings = len(shipped.vocab.strings)
    assert run(50) == run(100) == labels
    assert len(shipped.vocab.strings) == n_strings


def test_the_pipeline_works_after_an_exception(shipped):
    def posts():
        yield from (f"masks work https://t.co/{n}" for n in range(5))
        raise KeyError("halfway")

    before = shipped(TEXT).user_data
    with pytest.raises(KeyError), shipped.memory_zone():
        list(shipped.pipe(posts(), batch_size=2))
    assert shipped(TEXT).user_data == before
    assert shipped("masks work https://t.co/1").text == "masks work https://t.co/1"
