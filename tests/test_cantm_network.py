"""Each part of CANTM and each term of its loss, against the paper's equations in plain NumPy."""

import numpy
import pytest
import torch
from numpy.testing import assert_allclose
from scipy.special import log_softmax, softmax

from spacy_covid_disinfo.models.cantm_head import build_head, cantm_loss, reset_head
from spacy_covid_disinfo.models.network import network_of
from spacy_covid_disinfo.training.metrics import perplexities

N_DOCS, WIDTH, N_LABELS, N_TOPICS, N_SAMPLES, LAMBDA = 4, 6, 3, 2, 3, 6.25
random = numpy.random.default_rng(0)
VECTORS = random.normal(size=(N_DOCS, WIDTH)).astype("float32")
COUNTS = random.integers(1, 4, size=(N_DOCS, 5)).astype("float32")
NOISE = random.normal(size=(N_DOCS, 2, N_TOPICS)).astype("float32")
TARGETS = numpy.array([[1, 0, 0], [0, 0.7, 0.3], [0, 0, 0], [0, 0, 1]], dtype="float32")


def make_head():
    head = build_head(
        1.0,
        n_topics=N_TOPICS,
        n_words=5,
        merge_width=4,
        n_samples=N_SAMPLES,
        classification_weight=LAMBDA,
        drop_filler=False,
        positive_topics=False,
    )
    reset_head(head, ["garlic onion lemon ginger pepper"], WIDTH, N_LABELS)
    torch.manual_seed(0)
    for parameter in network_of(head).as_module().parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    return head


@pytest.fixture(scope="module")
def exported_head():
    head = make_head()
    head.attrs["export"](head)
    return head


def by_the_paper(weights, h, bow, noise):
    """One document."""

    def linear(name, x):
        return weights[f"{name}.weight"].astype("float64") @ x + weights[f"{name}.bias"]

    def leaky(x):
        return numpy.where(x > 0, x, 0.01 * x)

    def encode(name, x, epsilon):
        mu, sigma = linear(f"{name}.mean", x), numpy.exp(linear(f"{name}.log_std", x))
        q, prior = (
            torch.distributions.Normal(torch.tensor(mu), torch.tensor(sigma)),
            torch.distributions.Normal(0.0, 1.0),
        )
        return mu + sigma * epsilon, torch.distributions.kl_divergence(q, prior).sum().item()

    z, m1_divergence = encode("m1_encoder", h, noise[0])
    y = softmax(linear("classifier", z))
    z_s, m2_divergence = encode("m2_encoder", leaky(linear("m2_merge", [*h, *y])), noise[1])
    t = leaky(linear("m2_topics", [*y, *z_s]))
    return {
        "log_scores": numpy.log(y),
        "topics": t,
        "log_words": log_softmax(linear("m2_decoder", t)),
        "m1_words": -log_softmax(linear("m1_decoder", z)) @ bow,
        "m1_divergence": m1_divergence,
        "class_words": -log_softmax(linear("class_decoder", y)) @ bow,
        "m2_words": -log_softmax(linear("m2_decoder", t)) @ bow,
        "m2_label": -log_softmax(linear("m2_classifier", z_s)) @ y,
        "m2_divergence": m2_divergence,
    }


TERMS = ["m1_words", "m1_divergence", "class_words", "m2_words", "m2_label", "m2_divergence"]


def loss_by_the_paper(weights, vectors):
    noise = numpy.random.RandomState(1).standard_normal((N_DOCS, N_SAMPLES, 2, N_TOPICS))
    samples = [
        (by_the_paper(weights, vectors[doc], COUNTS[doc], draw), TARGETS[doc])
        for doc in range(N_DOCS)
        for draw in noise[doc]
    ]
    return numpy.mean(
        [-LAMBDA * y @ out["log_scores"] + sum(out[term] for term in TERMS) for out, y in samples]
    )


@pytest.mark.parametrize("name", ["log_scores", "topics", "log_words", *TERMS])
@pytest.mark.parametrize("is_exported", [False, True])
def test_output(name, is_exported, exported_head):
    network = network_of(exported_head if is_exported else make_head())
    outputs = network.predict({"vectors": VECTORS, "counts": COUNTS, "noise": NOISE})
    rows = zip(VECTORS, COUNTS, NOISE, strict=True)
    expected = [by_the_paper(network.weights, *row)[name] for row in rows]
    assert_allclose(outputs[name], expected, rtol=1e-4, atol=1e-5)


def test_prediction_uses_the_means():
    head = make_head()
    expected = by_the_paper(network_of(head).weights, VECTORS[0], COUNTS[0], numpy.zeros((2, 2)))
    assert_allclose(head.predict((VECTORS, COUNTS))["topics"][0], expected["topics"], rtol=1e-4)


def test_loss_and_its_gradient_for_the_encoder():
    head = make_head()
    weights = network_of(head).weights
    numpy.random.seed(1)
    outputs, backprop = head.begin_update((VECTORS, COUNTS))
    loss, d_outputs = cantm_loss(head, outputs, TARGETS)
    assert loss == pytest.approx(loss_by_the_paper(weights, VECTORS), rel=1e-4)

    d_vectors = backprop(d_outputs)
    for index in numpy.ndindex(VECTORS.shape):
        step = numpy.zeros(VECTORS.shape)
        step[index] = 1e-5
        rise = loss_by_the_paper(weights, VECTORS + step) - loss_by_the_paper(
            weights, VECTORS - step
        )
        assert d_vectors[index] == pytest.approx(rise / 2e-5, rel=1e-2, abs=1e-3)
    assert all(p.grad.abs().sum() > 0 for p in network_of(head).as_module().parameters())


def test_perplexity_is_the_sampled_bound_a_token(exported_head):
    weights = network_of(exported_head).weights
    draws = numpy.random.default_rng(0).standard_normal((5, *NOISE.shape), dtype="float32")
    outputs = [
        by_the_paper(weights, *row)
        for noise in draws
        for row in zip(VECTORS, COUNTS, noise, strict=True)
    ]
    m1 = sum(out["m1_words"] + out["m1_divergence"] for out in outputs)
    m2 = sum(out["m2_words"] + out["m2_label"] + out["m2_divergence"] for out in outputs)
    assert perplexities(exported_head, VECTORS, COUNTS) == pytest.approx(
        {
            "perplexity": numpy.exp(m2 / 5 / COUNTS.sum()),
            "perplexity_m1": numpy.exp(m1 / 5 / COUNTS.sum()),
            "perplexity_unigram": 5,
        },
        rel=1e-4,
    )
