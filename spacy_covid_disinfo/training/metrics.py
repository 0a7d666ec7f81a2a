"""Measures of categories and topics, on arrays."""

from collections.abc import Sequence
from typing import Any

import numpy

from ..models.calibration import calibration_error
from ..models.cantm_head import M1_BOUND, M2_BOUND, Head, noise_shape
from ..models.network import network_of
from ..models.topics import top_word_ids

N_PERPLEXITY_SAMPLES = 5
N_COHERENCE_WORDS = 10


def category_metrics(
    gold: numpy.ndarray, scores: numpy.ndarray, labels: Sequence[str]
) -> dict[str, Any]:
    """`gold` holds label indices. A row of zero `scores` is no answer, and counts as wrong.

    Macro-F1 is the mean over the labels that are gold or predicted at least once.
    """
    answered = scores.any(axis=1)
    predicted = scores.argmax(axis=1)
    confusion = numpy.zeros((len(labels), len(labels)), dtype="int64")
    numpy.add.at(confusion, (gold[answered], predicted[answered]), 1)
    n_right, n_predicted = confusion.diagonal(), confusion.sum(axis=0)
    n_gold = numpy.bincount(gold, minlength=len(labels))
    per_label = {
        label: {
            "p": float(n_right[i] / max(n_predicted[i], 1)),
            "r": float(n_right[i] / max(n_gold[i], 1)),
            "f": float(2 * n_right[i] / (n_predicted[i] + n_gold[i])),
        }
        for i, label in enumerate(labels)
        if n_predicted[i] + n_gold[i]
    }
    macro_f = float(numpy.mean([scores["f"] for scores in per_label.values()]))
    return {
        "cats_score": macro_f,
        "cats_score_desc": "macro F",
        "cats_accuracy": float(n_right.sum() / len(gold)),
        "cats_macro_f": macro_f,
        "cats_f_per_type": per_label,
        "cats_confusion": {
            label: dict(zip(labels, row, strict=True))
            for label, row in zip(labels, confusion.tolist(), strict=True)
        },
        "cats_calibration_error": calibration_error(
            scores.max(axis=1), answered & (predicted == gold)
        ),
    }


def perplexity(nats: float, counts: numpy.ndarray) -> float | None:
    n_tokens = float(counts.sum())
    return float(numpy.exp(nats / n_tokens)) if n_tokens else None


def perplexities(head: Head, vectors: numpy.ndarray, counts: numpy.ndarray) -> dict[str, Any]:
    """From each negative ELBO, with seeded samples: the means alone would flatter the model."""
    has_tokens = counts.any(axis=1)
    vectors, counts = vectors[has_tokens], counts[has_tokens]
    random = numpy.random.default_rng(0)
    network = network_of(head)
    m1_nats = m2_nats = 0.0
    for _ in range(N_PERPLEXITY_SAMPLES if len(counts) else 0):
        noise = random.standard_normal(noise_shape(head, len(counts)), dtype="float32")
        outputs = network.predict({"vectors": vectors, "counts": counts, "noise": noise})
        m1_nats += sum(float(outputs[term].sum()) for term in M1_BOUND)
        m2_nats += sum(float(outputs[term].sum()) for term in M2_BOUND)
    unigram_nats = -float((counts @ network.weights["log_unigram"]).sum())
    return {
        "perplexity": perplexity(m2_nats / N_PERPLEXITY_SAMPLES, counts),
        "perplexity_m1": perplexity(m1_nats / N_PERPLEXITY_SAMPLES, counts),
        "perplexity_unigram": perplexity(unigram_nats, counts),
    }


def npmi(topics: numpy.ndarray, counts: numpy.ndarray) -> float | None:
    """Mean normalised PMI of the pairs in each row of word ids, by documents that hold both.

    A pair that never occurs together scores -1.
    """
    pairs = numpy.triu_indices(topics.shape[1], k=1)
    if not len(counts) or not len(pairs[0]):
        return None
    by_topic = []
    for words in topics:
        present = (counts[:, words] > 0).astype("float64")
        shares = present.T @ present / len(counts)
        joint, apart = shares[pairs], numpy.outer(shares.diagonal(), shares.diagonal())[pairs]
        values = numpy.where(joint == 1, 1.0, -1.0)
        some = (joint > 0) & (joint < 1)
        values[some] = numpy.log(joint[some] / apart[some]) / -numpy.log(joint[some])
        by_topic.append(values.mean())
    return float(numpy.mean(by_topic))


def coherences(head: Head, counts: numpy.ndarray) -> dict[str, Any]:
    return {
        "topic_npmi": npmi(top_word_ids(head, "classification_aware", N_COHERENCE_WORDS), counts),
        "topic_npmi_m1": npmi(top_word_ids(head, "m1", N_COHERENCE_WORDS), counts),
        "topic_npmi_class": npmi(top_word_ids(head, "class", N_COHERENCE_WORDS), counts),
    }
