"""Keeping test texts, and near copies of them, out of training."""

from collections.abc import Sequence

import numpy
from sklearn.feature_extraction.text import TfidfVectorizer

from ..text.cleaning import clean_text
from .sources import Item, text_key

MAX_SIMILARITY = 0.7
CHUNK_SIZE = 1000


class CopyFinder:
    """Two texts are copies when their words match, or their TF-IDF cosine passes the limit."""

    def __init__(self, corpus: Sequence[Item]) -> None:
        self.vectorizer = TfidfVectorizer(preprocessor=lambda text: clean_text(text).lower())
        self.vectorizer.fit(item.full_text for item in corpus)

    def without_copies(self, items: Sequence[Item], excluded: Sequence[Item]) -> list[Item]:
        if not items or not excluded:
            return list(items)
        keys = {text_key(item.text) for item in excluded}
        targets = self.vectorizer.transform(
            {text for item in excluded for text in (item.text, item.full_text)}
        ).T.tocsr()
        similarity = numpy.zeros(len(items))
        for texts in ([item.text for item in items], [item.full_text for item in items]):
            vectors = self.vectorizer.transform(texts)
            for start in range(0, len(items), CHUNK_SIZE):
                rows = slice(start, start + CHUNK_SIZE)
                nearest = (vectors[rows] @ targets).toarray().max(axis=1)
                similarity[rows] = numpy.maximum(similarity[rows], nearest)
        return [
            item
            for item, cosine in zip(items, similarity, strict=True)
            if cosine <= MAX_SIMILARITY and text_key(item.text) not in keys
        ]
