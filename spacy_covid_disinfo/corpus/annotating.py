"""From posts to labelled rows."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.util import minibatch

from ..extensions import get_value, set_value
from .posts import Post

BATCH_SIZE = 128


def output_columns(nlp: Language) -> list[str]:
    """`id`, `text`, and every extension that the pipeline's components say they set."""
    assigned = (attr for name in nlp.pipe_names for attr in nlp.get_pipe_meta(name).assigns)
    extensions = [attr.removeprefix("doc._.") for attr in assigned if attr.startswith("doc._.")]
    return list(dict.fromkeys(["id", "text", *(e for e in extensions if e != "trf_data")]))


def annotate_posts(nlp: Language, posts: Iterable[Post]) -> Iterator[dict[str, Any]]:
    extensions = output_columns(nlp)[2:]
    for batch in minibatch(posts, BATCH_SIZE):
        # The zone frees the batch's strings, so that unique links do not pile up in the vocab.
        with nlp.memory_zone():
            docs = [nlp.make_doc(post.text) for post in batch]
            for doc, post in zip(docs, batch, strict=True):
                set_value(doc, "record", post.record)
            rows = [
                {"id": post.record["id"], "text": post.text}
                | {name: get_value(doc, name) for name in extensions}
                for doc, post in zip(nlp.pipe(docs), batch, strict=True)
            ]
        yield from rows
