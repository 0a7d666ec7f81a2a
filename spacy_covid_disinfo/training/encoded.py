"""A converted corpus with its document vectors, so that heads can be fitted without the encoder."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from tqdm import tqdm

from ..corpus.rows import InputError
from ..pipeline.cantm import Cantm
from .targets import targets_of
from .vectors import encode_docs

# A fold's training file only repeats the other folds' test files.
ENCODED_PARTS = ("train/*", "dev", "unlabelled", "folds/*/test", "folds/*/test_bare")


class Encoded(NamedTuple):
    texts: list[str]
    vectors: numpy.ndarray
    targets: numpy.ndarray


def join(parts: Iterable[Encoded]) -> Encoded:
    texts, vectors, targets = zip(*parts, strict=True)
    return Encoded(sum(texts, []), numpy.concatenate(vectors), numpy.concatenate(targets))


def read_docs(path: Path) -> list[Doc]:
    return list(DocBin().from_disk(path).get_docs(Vocab()))


def part_names(corpus: Path, *patterns: str) -> list[str]:
    paths = (path for pattern in patterns for path in sorted(corpus.glob(f"{pattern}.spacy")))
    return [path.relative_to(corpus).with_suffix("").as_posix() for path in paths]


def encode_corpus(component: Cantm, corpus: Path, output: Path) -> None:
    if component.listens:
        raise InputError(
            f"{component.name} listens to another component, so its encoder cannot run alone. "
            "Use the pipeline from the train or export step."
        )
    vectors = {
        name: encode_docs(component.model, tqdm(read_docs(corpus / f"{name}.spacy"), desc=name))
        for name in part_names(corpus, *ENCODED_PARTS)
    }
    with output.open("wb") as file:
        numpy.savez(file, allow_pickle=False, **vectors)


def corpus_labels(corpus: Path) -> list[str]:
    """They may be fewer than those of a pretrained model that was trained further on it."""
    return sorted(read_docs(corpus / "dev.spacy")[0].cats)


def load_encoded(corpus: Path, vectors: Path, labels: Sequence[str]) -> dict[str, Encoded]:
    parts = {}
    with numpy.load(vectors) as stored:
        for name in part_names(corpus, *ENCODED_PARTS):
            docs = read_docs(corpus / f"{name}.spacy")
            if name not in stored or len(stored[name]) != len(docs):
                raise InputError(f"{vectors} is not from this corpus. Run the encode step again.")
            targets = targets_of([doc.cats for doc in docs], labels)
            parts[name] = Encoded([doc.text for doc in docs], stored[name], targets)
    return parts


def fold_names(parts: Iterable[str]) -> list[str]:
    return [name for name in parts if name.startswith("folds/") and name.endswith("/test")]
