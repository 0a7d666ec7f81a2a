"""The words that a topic model reconstructs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy
from spacy.lang.en.stop_words import STOP_WORDS

from .normalizing import normalize

# Words that would top every topic: names of the disease, the fact-checker's
# trade vocabulary, pieces of broken links, and chat.
_FILLER = """
    covid covid19 covid2019 corona coronavirus coronaviruses ncov ncov2019 cov sarscov2
    novel new virus pandemic disease http https www com org html
    claim claims claimed claiming false falsely fake misleading true fact facts check checked
    checking evidence allegedly alleged purported purportedly supposedly supposed according
    actually article read please said says saying stated states show shows shown showing
    post posts posted shared sharing share viral circulating circulated multiple times
    thousands hundreds related information facebook twitter afp boom
    people like just going got get gets getting let lets want know think thing things
    lol yes yeah okay gonna wanna dont cant really good day days time today way
"""
FILLER_WORDS = frozenset(_FILLER.split())


def content_words(text: str) -> list[str]:
    """Normalised words of three letters or more, and terms such as 5G, without stop words."""
    return [word for word in normalize(text).split() if _is_content(word)]


def _is_content(word: str) -> bool:
    if word.isalpha():
        return len(word) >= 3 and word not in STOP_WORDS
    is_measure = word[0].isdigit() and word != "5g"
    return not is_measure and "'" not in word and any(map(str.isalpha, word))


def choose_vocabulary(texts: Iterable[str], n_words: int, drop_filler: bool) -> dict[str, int]:
    """Number the `n_words` words that occur in most texts."""
    n_texts = Counter(word for text in texts for word in set(content_words(text)))
    candidates = n_texts.keys() - FILLER_WORDS if drop_filler else n_texts.keys()
    ranked = sorted(candidates, key=lambda word: (-n_texts[word], word))
    return {word: index for index, word in enumerate(ranked[:n_words])}


def word_ids(text: str, vocabulary: Mapping[str, int]) -> list[int]:
    return [vocabulary[word] for word in content_words(text) if word in vocabulary]


def count_words(bags: Sequence[Sequence[int]], n_words: int) -> numpy.ndarray:
    """Word ids to counts, `(n_texts, n_words)`."""
    counts = numpy.zeros((len(bags), n_words), dtype="float32")
    for row, bag in zip(counts, bags, strict=True):
        row += numpy.bincount(numpy.asarray(bag, dtype="int64"), minlength=n_words)
    return counts
