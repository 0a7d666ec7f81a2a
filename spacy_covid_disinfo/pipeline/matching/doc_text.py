"""Reads a Doc once for all the matchers: spaCy rebuilds `doc.text` on every use."""

import weakref
from functools import lru_cache

from spacy.tokens import Doc

from .words import bare_text

_MAX_CACHED_TOKENS = 200
# The matchers see a Doc at most one of spaCy's batches apart.
_N_CACHED_DOCS = 1024


def text_and_skim(doc: Doc) -> tuple[str, list[str]]:
    """`doc.text` and `skim(doc.text)`."""
    read = _read_post if 0 < len(doc) <= _MAX_CACHED_TOKENS else _read
    text, bare = read(weakref.ref(doc))
    return text, bare.split()


def _read(reference: "weakref.ref[Doc]") -> tuple[str, str]:
    doc = reference()
    assert doc is not None, "the caller holds the Doc"
    text = doc.text
    return text, bare_text(text)


_read_post = lru_cache(maxsize=_N_CACHED_DOCS)(_read)
