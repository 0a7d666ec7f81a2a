"""Reading topics out of a CANTM head."""

from typing import Any, Literal

import numpy

from .cantm_head import Head
from .network import network_of
from .runtime import Arrays

TopicKind = Literal["m1", "class", "classification_aware"]
DECODERS = {"m1": "m1_decoder", "class": "class_decoder", "classification_aware": "m2_decoder"}
OFF_TOPIC = "Other"
N_DOC_TOPICS = 3
N_WORDS_A_DOC_TOPIC = 5
N_DOC_WORDS = 10


def top_word_ids(head: Head, kind: TopicKind, n_words: int) -> numpy.ndarray:
    """`(n_topics, n_words)`, ranked by decoder weight times a power of the word's frequency.

    By weight alone, a rare word that a topic happened to meet outranks those that define it.
    """
    if kind not in DECODERS:
        raise ValueError(f"The kind of topic must be one of {list(DECODERS)}, not {kind!r}.")
    weights = network_of(head).weights
    prominence = numpy.exp(head.attrs["frequency_power"] * weights["log_unigram"])
    relevance = weights[f"{DECODERS[kind]}.weight"].T * prominence
    return numpy.argsort(-relevance, axis=1, kind="stable")[:, :n_words]


def top_words(head: Head, kind: TopicKind, n_words: int) -> list[list[str]]:
    words = list(head.attrs["vocabulary"])
    return [[words[i] for i in topic] for topic in top_word_ids(head, kind, n_words)]


class DocTopics:
    """Describes documents by the classification-aware topics that the head has now.

    With `only_own`, a description rests on the document's own words. That is for
    off-topic posts, to which the nearest topics would lend talk of hoaxes and plots.
    """

    def __init__(self, head: Head) -> None:
        weights = network_of(head).weights
        self.words = list(head.attrs["vocabulary"])
        self.top_ids = top_word_ids(head, "classification_aware", N_DOC_WORDS)
        self.log_unigram = weights["log_unigram"]
        decoder = weights["m2_decoder.weight"]
        self.lifts = decoder - numpy.exp(self.log_unigram) @ decoder

    def strongest(self, outputs: Arrays, row: int, only_own: bool) -> list[dict[str, Any]]:
        """A topic's weight is its share in making the document's words likelier than usual."""
        counts = outputs["counts"][row]
        # The reconstruction counts as one more word, for a document with none in the vocabulary.
        lifts = numpy.einsum("w,wt->t", counts + numpy.exp(outputs["log_words"][row]), self.lifts)
        strengths = (outputs["topics"][row] * lifts).clip(min=0).astype("float64")
        is_shown = strengths > 0
        if only_own:
            # One word in common is often chance: a tax bill is not about Bill Gates.
            is_shown &= (counts[self.top_ids] > 0).sum(axis=1) >= 2
        ranked = numpy.argsort(-strengths, kind="stable")
        return [
            {
                "id": int(topic),
                "weight": float(strengths[topic] / strengths.sum()),
                "words": [self.words[i] for i in self.top_ids[topic, :N_WORDS_A_DOC_TOPIC]],
            }
            for topic in ranked[is_shown[ranked]][:N_DOC_TOPICS]
        ]

    def typical_words(self, outputs: Arrays, row: int, only_own: bool) -> list[str]:
        """The words that the document's topics lift most above the corpus, its own first."""
        log_words = outputs["log_words"][row]
        relevance = numpy.exp(log_words) * (log_words - self.log_unigram)
        is_own = (outputs["counts"][row] > 0) & (only_own | (relevance > 0))
        n_words = min(N_DOC_WORDS, is_own.sum()) if only_own else N_DOC_WORDS
        return [self.words[i] for i in numpy.lexsort((-relevance, ~is_own))[:n_words]]
