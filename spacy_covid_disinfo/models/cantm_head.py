"""CANTM's head as a Thinc layer, from document vectors and word counts, and its loss."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy
from thinc.api import Model

from ..extras import require_train_extra
from ..text.bag_of_words import choose_vocabulary, count_words, word_ids
from .network import Network, network_of
from .runtime import Arrays

M1_BOUND = ("m1_words", "m1_divergence")
M2_BOUND = ("m2_words", "m2_label", "m2_divergence")
UNSUPERVISED_TERMS = (*M1_BOUND, "class_words", *M2_BOUND)

Head = Model[tuple[numpy.ndarray, numpy.ndarray], Arrays]


def build_head(learn_rate_scale: float, **settings: Any) -> Head:
    return Model(
        "cantm_head",
        _forward,
        shims=[Network(_rebuild, learn_rate_scale)],
        attrs={**settings, "vocabulary": {}, "temperature": 1.0, "export": _export},
    )


def _rebuild(cfg: dict[str, Any]) -> Any:
    from .cantm_module import CantmModule

    return CantmModule(**cfg)


def reset_head(head: Head, texts: Sequence[str], width: int, n_labels: int) -> None:
    """Choose the vocabulary from `texts` and start with fresh weights."""
    require_train_extra("Training cantm")
    import torch

    attrs = head.attrs
    vocabulary = choose_vocabulary(texts, attrs["n_words"], attrs["drop_filler"])
    if not vocabulary:
        raise ValueError(
            "The training texts hold no words for topics: those need three letters or more, "
            "and must not be stop words."
        )
    attrs.update(vocabulary=vocabulary, temperature=1.0)
    network = network_of(head)
    network.cfg = {
        "width": width,
        "n_labels": n_labels,
        "n_words": len(vocabulary),
        "n_topics": attrs["n_topics"],
        "merge_width": attrs["merge_width"],
    }
    module = _rebuild(network.cfg)
    all_words = [word for text in texts for word in word_ids(text, vocabulary)]
    module.start_from_unigram(torch.tensor(count_words([all_words], len(vocabulary))[0]))
    network.hold(module)


def counts_for(head: Head, texts: Sequence[str]) -> numpy.ndarray:
    vocabulary = head.attrs["vocabulary"]
    return count_words([word_ids(text, vocabulary) for text in texts], len(vocabulary))


def noise_shape(head: Head, n_docs: int) -> tuple[int, int, int]:
    return n_docs, 2, head.attrs["n_topics"]


def _forward(
    head: Head, inputs: tuple[numpy.ndarray, numpy.ndarray], is_train: bool
) -> tuple[Arrays, Callable]:
    """In training each output is the mean over `n_samples` draws; otherwise nothing is drawn."""
    if is_train and head.attrs["positive_topics"]:
        network_of(head).as_module().keep_topics_positive()
    n_samples = head.attrs["n_samples"] if is_train else 1
    vectors, counts = (array.repeat(n_samples, axis=0) for array in inputs)
    draw = numpy.random.standard_normal if is_train else numpy.zeros
    noise = draw(noise_shape(head, len(vectors))).astype("float32")
    outputs, backprop_samples = network_of(head)(
        {"vectors": vectors, "counts": counts, "noise": noise}, is_train
    )

    def by_doc(array: numpy.ndarray) -> numpy.ndarray:
        return array.reshape(-1, n_samples, *array.shape[1:]).mean(axis=1)

    def backprop(d_outputs: Arrays) -> numpy.ndarray:
        d_samples = {name: d.repeat(n_samples, axis=0) for name, d in d_outputs.items()}
        d_means = {name: d / n_samples for name, d in d_samples.items()}
        return by_doc(backprop_samples(d_means)["vectors"]) * n_samples

    return {name: by_doc(array) for name, array in outputs.items()} | {
        "counts": inputs[1]
    }, backprop


def cantm_loss(head: Head, outputs: Arrays, targets: numpy.ndarray) -> tuple[float, Arrays]:
    """The mean loss a document, and its gradient. An unlabelled document's targets are zeros.

    The loss is linear in the outputs, so the gradient is the weight of each.
    """
    share = numpy.float32(1 / len(targets))
    weights = {term: numpy.full(len(targets), share) for term in UNSUPERVISED_TERMS}
    weights["log_scores"] = -head.attrs["classification_weight"] * share * targets
    return sum(float((outputs[name] * weights[name]).sum()) for name in weights), weights


def _export(head: Head) -> None:
    network = network_of(head)
    shapes = {
        "vectors": (1, network.cfg["width"]),
        "counts": (1, network.cfg["n_words"]),
        "noise": noise_shape(head, 1),
    }
    example = {name: numpy.zeros(shape, dtype="float32") for name, shape in shapes.items()}
    network.export(example, quantize=False)
