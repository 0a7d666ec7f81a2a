"""From `doc.cats` to arrays."""

from collections.abc import Mapping, Sequence

import numpy


def only_labels(cats: Mapping[str, float], labels: Sequence[str]) -> dict[str, float]:
    return {label: cats[label] for label in labels if label in cats}


def targets_of(cats: Sequence[Mapping[str, float]], labels: Sequence[str]) -> numpy.ndarray:
    """`(n_docs, n_labels)`: a distribution for a labelled document, zeros for any other."""
    columns = {label: column for column, label in enumerate(labels)}
    targets = numpy.zeros((len(cats), len(labels)), dtype="float32")
    for row, doc_cats in zip(targets, cats, strict=True):
        given = {label: value for label, value in doc_cats.items() if value}
        if unknown := sorted(given.keys() - columns.keys()):
            raise ValueError(
                f"cantm has the labels {list(labels)}, but a document has {unknown}. For other "
                "labels, call nlp.initialize with examples that hold them all."
            )
        if not (all(value > 0 for value in given.values()) and sum(given.values()) < 1.01):
            raise ValueError(
                "cantm gives one category a document, so doc.cats must be probabilities that "
                f"sum to at most 1, not {given}."
            )
        row[[columns[label] for label in given]] = list(given.values())
    return targets
