"""Reading topics out of a CANTM head."""

from typing import Any, Literal

import numpy

from .cantm_head import Head, network_of
from .runtime import Arrays

TopicKind = Literal["m1", "class", "classification_aware"]
DECODERS = {"m1": "m1_decoder", "class": "class_decoder", "classification_aware": "m2_decoder"}
N_DOC_TOPICS = 3
N_WORDS_A_DOC_TOPIC = 5
N_DOC_WORDS = 10


def top_word_ids(head: Head, kind: TopicKind, n_words: int) -> numpy.ndarray:
    """`(n_topics, n_words)`, ranked by decoder weight."""
    if kind not in DECODERS:
        raise ValueError(f"The kind of topic must be one of {list(DECODERS)}, not {kind!r}.")
    weights = network_of(head).weights[f"{DECODERS[kind]}.weight"].T
    return numpy.argsort(-weights, axis=1, kind="stable")[:, :n_words]


def top_words(head: Head, kind: TopicKind, n_words: int) -> list[list[str]]:
    words = list(head.attrs["vocabulary"])
    return [[words[i] for i in topic] for topic in top_word_ids(head, kind, n_words)]


class DocTopics:
    """Describes documents by the classification-aware topics that the head has now."""

    def __init__(self, head: Head) -> None:
        self.words = list(head.attrs["vocabulary"])
        self.topic_words = top_words(head, "classification_aware", N_WORDS_A_DOC_TOPIC)
        self.log_unigram = network_of(head).weights["log_unigram"]

    def strongest(self, outputs: Arrays, row: int) -> list[dict[str, Any]]:
        """A topic's weight is its share of the document's positive activations."""
        strengths = outputs["topics"][row].clip(min=0)
        return [
            {
                "id": int(topic),
                "weight": float(strengths[topic] / strengths.sum()),
                "words": list(self.topic_words[topic]),
            }
            for topic in numpy.argsort(-strengths, kind="stable")[:N_DOC_TOPICS]
            if strengths[topic] > 0
        ]

    def typical_words(self, outputs: Arrays, row: int) -> list[str]:
        """The words that the document's topics lift most above the corpus, its own first."""
        log_words = outputs["log_words"][row]
        relevance = numpy.exp(log_words) * (log_words - self.log_unigram)
        is_own = (outputs["counts"][row] > 0) & (relevance > 0)
        ranked = numpy.lexsort((-relevance, ~is_own))
        return [self.words[i] for i in ranked[:N_DOC_WORDS]]
