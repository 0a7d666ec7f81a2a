import multiprocessing
import shutil
from pathlib import Path

import numpy
import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Corpus, Example
from spacy.util import fix_random_seed, load_config
from thinc.api import Adam

from spacy_covid_disinfo.training.encoded import encode_corpus
from spacy_covid_disinfo.training.exporting import export_pipeline

CONFIGS = Path(__file__).parents[1] / "configs"
LABELLED = {
    "Hot water and garlic cure the virus": "remedy",
    "Drinking lemon tea kills the virus": "remedy",
    "The government has closed all schools": "policy",
    "Police will fine anyone who leaves home": "policy",
}
ENCODER_NAME = "components.cantm.model.encoder.name"


def make_examples(nlp):
    cats = [{label: 1.0} for label in LABELLED.values()] + [{}, {}]
    texts = [*LABELLED, "An unlabelled post about pangolins", ""]
    return [
        Example.from_dict(nlp.make_doc(text), {"cats": doc_cats})
        for text, doc_cats in zip(texts, cats, strict=True)
    ]


def fit(nlp, n_steps=40, learn_rate=0.01):
    fix_random_seed(0)
    examples = make_examples(nlp)
    nlp.initialize(lambda: examples)
    optimizer = Adam(learn_rate)
    for _ in range(n_steps):
        nlp.update(examples, sgd=optimizer)
    return nlp


def with_encoder(encoder):
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy_covid_disinfo.CANTM.v1", "n_topics": 8, "encoder": encoder}
    nlp.add_pipe("cantm", config={"pretrained": None, "model": model if encoder else None})
    return nlp


def transformer(name, **settings):
    return {"@architectures": "spacy_covid_disinfo.TransformerEncoder.v1", "name": name} | settings


def own_spacy_transformer(name):
    tok2vec = {
        "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
        "name": name,
        "get_spans": {"@span_getters": "spacy-transformers.doc_spans.v1"},
        "tokenizer_config": {},
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    return {"@architectures": "spacy_covid_disinfo.TokenEncoder.v1", "tok2vec": tok2vec}


def scores(nlp):
    return numpy.array([list(doc.cats.values()) for doc in nlp.pipe(LABELLED)])


@pytest.mark.parametrize("make_encoder", [lambda name: None, transformer, own_spacy_transformer])
def test_overfit_save_reload_export(make_encoder, tiny_bert, tmp_path, monkeypatch):
    encoder_folder = shutil.copytree(tiny_bert, tmp_path / "bert")
    nlp = fit(with_encoder(make_encoder(str(encoder_folder))))
    assert [nlp(text)._.category for text in LABELLED] == list(LABELLED.values())
    assert "pangolins" in nlp.get_pipe("cantm").get_topics(n_words=100)[0]
    assert scores(nlp) == pytest.approx(
        numpy.array([[*nlp(t).cats.values()] for t in LABELLED]), abs=1e-5
    )

    nlp.to_disk(tmp_path / "trained")
    shutil.rmtree(encoder_folder)
    with monkeypatch.context() as without_pickle:
        without_pickle.delattr("torch.load")
        reloaded = spacy.load(tmp_path / "trained")
    assert (scores(reloaded) == scores(nlp)).all()

    export_pipeline(reloaded, tmp_path / "exported")
    exported = spacy.load(tmp_path / "exported")
    assert scores(exported) == pytest.approx(scores(nlp), abs=0.02)
    assert exported.get_pipe("cantm").get_topics() == nlp.get_pipe("cantm").get_topics()
    assert b"site-packages" not in (tmp_path / "exported/cantm/model").read_bytes()
    assert "pangolins" not in (tmp_path / "exported/vocab/strings.json").read_text("utf-8")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "docs.spacy"
    DocBin(docs=[eg.reference for eg in make_examples(spacy.blank("en"))]).to_disk(path)
    return str(path)


def run_spacy_train(config, corpus, output, **overrides):
    paths = {"paths.train": corpus, "paths.dev": corpus}
    schedule = {"training.max_epochs": 3, "training.eval_frequency": 2}
    train(CONFIGS / config, output, overrides=paths | schedule | overrides)
    return spacy.load(output / "model-last")


def changed_layers(trained, original_folder):
    from transformers import AutoModel

    original = AutoModel.from_pretrained(original_folder).state_dict()
    changed = [name for name, w in trained.state_dict().items() if not w.equal(original[name])]
    return {".".join(name.split(".")[:3]) if "layer." in name else "embeddings" for name in changed}


def own_transformer(nlp):
    return nlp.get_pipe("cantm").model.get_ref("encoder").shims[0].as_module().transformer


def test_the_paper_config_trains_the_last_layer_alone(corpus, tiny_bert, tmp_path):
    nlp = run_spacy_train("paper.cfg", corpus, tmp_path, **{ENCODER_NAME: tiny_bert})
    assert changed_layers(own_transformer(nlp), tiny_bert) == {"encoder.layer.1"}
    assert nlp.get_pipe("cantm").labels == ("policy", "remedy")


@pytest.mark.parametrize(
    ("n_layers", "expected"),
    [(0, set()), (None, {"embeddings", "encoder.layer.0", "encoder.layer.1"})],
)
def test_no_layer_or_every_layer_trains(tiny_bert, n_layers, expected):
    nlp = fit(with_encoder(transformer(tiny_bert, trainable_layers=n_layers)), n_steps=2)
    assert changed_layers(own_transformer(nlp), tiny_bert) == expected


def test_the_listener_config(corpus, tiny_bert, tmp_path):
    overrides = {
        "components.transformer.model.name": tiny_bert,
        "initialize.after_init.trainable_layers": 1,
    }
    nlp = run_spacy_train("listener.cfg", corpus, tmp_path, **overrides)
    trained = nlp.get_pipe("transformer").model.transformer
    assert changed_layers(trained, tiny_bert) == {"encoder.layer.1"}
    assert [doc._.category is None for doc in nlp.pipe(["garlic tea", ""])] == [False, True]
    with pytest.raises(ValueError, match="cannot run alone"):
        encode_corpus(nlp.get_pipe("cantm"), tmp_path, tmp_path / "vectors.npz")
    with pytest.raises(ValueError, match="spacy.load"):
        spacy.blank("en").add_pipe("cantm", config={"pretrained": str(tmp_path / "model-last")})


def test_the_tok2vec_config_learns_and_calibrates(corpus, tmp_path):
    nlp = run_spacy_train("tok2vec.cfg", corpus, tmp_path, **{"training.max_epochs": 20})
    assert [nlp(text)._.category for text in LABELLED] == list(LABELLED.values())
    assert nlp.get_pipe("cantm").head.attrs["temperature"] != 1


def test_own_labels_on_the_shipped_encoder(corpus, tmp_path):
    with pytest.warns(UserWarning, match="new head"):
        nlp = run_spacy_train("finetune.cfg", corpus, tmp_path, **{"training.max_epochs": 10})
    assert nlp("Ginger and honey heal the infection")._.category == "remedy"
    assert nlp("The ministry has banned all flights")._.category == "policy"


def test_the_shipped_model_trains_on(shipped):
    nlp = spacy.blank("en")
    nlp.add_pipe("cantm")
    text, other = "Hot water and garlic cure the virus", "The government has closed all schools"
    example = Example.from_dict(nlp.make_doc(text), {"cats": {"Vacc": 1.0}})
    nlp.update([example], sgd=Adam(0.0))
    assert nlp(other).cats == pytest.approx(shipped(other).cats, abs=0.03)
    optimizer = nlp.resume_training()
    fix_random_seed(0)
    for _ in range(12):
        nlp.update([example], sgd=optimizer)
    assert shipped(text).cats["Vacc"] < 0.1 < 0.3 < nlp(text).cats["Vacc"]


def test_training_from_files_reads_what_use_reads(tiny_bert, tmp_path):
    nlp = fit(with_encoder(transformer(tiny_bert)), n_steps=1)
    marked, plain = map(
        nlp.make_doc, ["RT @a: #HotWater cures it https://t.co/x", "Hot Water cures it"]
    )
    marked._.record = {"explanation": "Garlic &amp; tea do not."}
    plain._.record = {"explanation": "Garlic & tea do not."}
    marked.cats = {"remedy": 1.0}
    DocBin(docs=[marked], store_user_data=True).to_disk(tmp_path / "docs.spacy")

    def loss(examples):
        fix_random_seed(0)
        return nlp.update(examples, sgd=Adam(0.0))["cantm"]

    from_file = loss(list(Corpus(tmp_path / "docs.spacy")(nlp)))
    assert from_file == loss([Example.from_dict(plain, {"cats": marked.cats})])
    assert from_file != loss([Example.from_dict(nlp.make_doc(plain.text), {"cats": marked.cats})])


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="needs fork")
def test_a_torch_pipeline_survives_a_fork(tiny_bert):
    nlp = fit(with_encoder(transformer(tiny_bert)))
    docs = nlp.pipe(LABELLED, n_process=2, batch_size=1)
    assert [doc._.category for doc in docs] == list(LABELLED.values())


@pytest.mark.parametrize(
    ("cats", "message"),
    [
        ({"remedy": 1, "policy": 1}, "sum to at most 1"),
        ({"remedy": float("nan")}, "probabilities"),
        ({"sport": 1}, "sport"),
    ],
)
def test_bad_cats(cats, message):
    nlp = fit(with_encoder(None), n_steps=0)
    with pytest.raises(ValueError, match=message):
        nlp.update([Example.from_dict(nlp.make_doc("garlic"), {"cats": cats})])


def test_a_textcat_trains_beside_the_shipped_model(shipped):
    nlp = spacy.blank("en")
    nlp.add_pipe("textcat_multilabel")
    nlp.add_pipe("cantm")
    gold = {"garlic soup": {"FOOD": 1, "HOT": 1}, "ice rink": {"FOOD": 0, "HOT": 0}}
    examples = [Example.from_dict(nlp.make_doc(text), {"cats": gold[text]}) for text in gold]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(20):
        nlp.update(examples, sgd=optimizer, exclude=["cantm"])
    assert nlp("garlic soup")._.category_scores == shipped("garlic soup").cats
    assert nlp.evaluate(examples)["cats_score"] == 1
    assert nlp.update(examples, sgd=optimizer)["cantm"] > 0


def test_evaluation_reads_the_stored_record(shipped):
    reference = shipped.make_doc("This simple trick keeps your family safe")
    reference._.record = {"explanation": "A vaccine is still in clinical trials."}
    reference.cats = {"Vacc": 1.0}
    example = Example(shipped.make_doc(reference.text), reference)
    assert shipped(reference.text)._.category != "Vacc"
    assert shipped.evaluate([example])["cats_accuracy"] == 1


def test_a_model_for_another_language_skips_nothing():
    nlp = spacy.blank("de")
    nlp.add_pipe("tweet_language")
    nlp.add_pipe("cantm", config={"pretrained": None})
    doc = fit(nlp, n_steps=1)("Die Regierung hat heute alle Schulen im ganzen Land geschlossen.")
    assert doc._.detected_lang == "de"
    assert doc._.category in ("policy", "remedy")


def test_averaged_weights_come_and_go(tiny_bert):
    nlp = fit(with_encoder(transformer(tiny_bert)), n_steps=0)
    optimizer = Adam(0.01, use_averages=True)
    for _ in range(3):
        nlp.update(make_examples(nlp), sgd=optimizer)
    last = scores(nlp)
    with nlp.use_params(optimizer.averages):
        assert (scores(nlp) != last).all()
    assert (scores(nlp) == last).all()


def test_add_label():
    nlp = with_encoder(None)
    assert [nlp.get_pipe("cantm").add_label(label) for label in ("spare", "spare")] == [1, 0]
    assert fit(nlp, n_steps=0).get_pipe("cantm").labels == ("spare", "policy", "remedy")
    with pytest.raises(ValueError, match="cannot add"):
        nlp.get_pipe("cantm").add_label("late")


def test_the_shipped_model_came_from_the_shipped_config(shipped):
    config = load_config(CONFIGS / "cantm.cfg")["components"]["cantm"]["model"]
    architecture = shipped.get_pipe("cantm").cfg["architecture"]
    assert config["encoder"].items() <= architecture["encoder"].items()
