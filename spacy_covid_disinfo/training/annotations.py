"""Cleaning and merging several annotators' labels, as in section 2 of Song et al. (2021)."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from ..corpus.columns import POST_COLUMNS, TEXT_COLUMNS
from ..corpus.rows import InputError, read_label_rows

COLUMNS = {
    "annotator": ("annotator", "annotator id", "coder", "rater"),
    "id": POST_COLUMNS["id"],
    "label": ("label", "category"),
    "confidence": ("confidence",),
    **TEXT_COLUMNS,
}


class Annotation(NamedTuple):
    id: str
    annotator: str
    label: str
    confidence: float | None = None
    text: str = ""


def read_annotations(
    path: Path, rename: Mapping[str, str] | None = None, encoding: str = "utf-8-sig"
) -> list[Annotation]:
    """Labels that differ only in letter case take the first spelling."""
    spellings = {old.casefold(): new for old, new in (rename or {}).items()}
    annotations = []
    for line, fields in read_label_rows(path, COLUMNS, encoding):
        cells = dict.fromkeys(COLUMNS, "") | fields
        for name in ("id", "annotator", "label"):
            if not cells[name]:
                raise InputError(f"{path}, line {line}: no {name}.")
        label = spellings.setdefault(cells["label"].casefold(), cells["label"])
        confidence = _confidence(cells["confidence"], f"{path}, line {line}")
        annotations.append(
            Annotation(cells["id"], cells["annotator"], label, confidence, cells["text"])
        )
    return annotations


def _confidence(cell: str, place: str) -> float | None:
    if not cell:
        return None
    try:
        if math.isfinite(value := float(cell.replace(",", "."))):
            return value
    except ValueError:
        pass
    raise InputError(f"{place}: the confidence must be a number, not {cell!r}.")


def _by_text(annotations: Iterable[Annotation]) -> dict[str, list[Annotation]]:
    """Someone who labelled a text twice has one vote, their later one."""
    votes: dict[str, dict[str, Annotation]] = defaultdict(dict)
    for annotation in annotations:
        votes[annotation.id][annotation.annotator] = annotation
    return {key: list(by_annotator.values()) for key, by_annotator in votes.items()}


def agreement(annotations: Iterable[Annotation]) -> dict[str, Any]:
    """Over every pair of annotators on the same text; None where there is no such pair.

    Annotators differ from text to text, so kappa takes chance from the pooled
    labels of those pairs, as Fleiss's does.
    """
    texts = _by_text(annotations)
    pairs = [(a.label, b.label) for votes in texts.values() for a, b in combinations(votes, 2)]
    observed = kappa = None
    if pairs:
        observed = sum(a == b for a, b in pairs) / len(pairs)
        label_counts = Counter(label for pair in pairs for label in pair).values()
        chance = sum((count / (2 * len(pairs))) ** 2 for count in label_counts)
        kappa = (observed - chance) / (1 - chance) if chance < 1 else None
    return {"n_texts": len(texts), "n_pairs": len(pairs), "agreement": observed, "kappa": kappa}


def annotator_quality(annotations: Sequence[Annotation]) -> dict[str, float]:
    """How far agreement falls without each annotator, weakest first. Below zero, it rises."""
    overall = agreement(annotations)["agreement"]
    quality = {}
    for name in sorted({each.annotator for each in annotations}):
        without = agreement(each for each in annotations if each.annotator != name)["agreement"]
        quality[name] = 0.0 if without is None else overall - without
    return dict(sorted(quality.items(), key=lambda item: item[1]))


def keep_reliable(
    annotations: Sequence[Annotation],
    *,
    drop: Collection[str] = (),
    drop_weakest: int = 0,
    confidence_above: float | None = None,
    thresholds: Mapping[str, float] | None = None,
) -> tuple[list[Annotation], list[str]]:
    """The annotations that pass, and the annotators who were dropped.

    An annotation without a confidence passes no threshold.
    """
    thresholds = thresholds or {}
    annotators = {each.annotator for each in annotations}
    if unknown := sorted({*drop, *thresholds} - annotators):
        raise InputError(f"No annotator is called {unknown}. They are {sorted(annotators)}.")
    has_limit = bool(thresholds) or confidence_above is not None
    if has_limit and all(each.confidence is None for each in annotations):
        raise InputError("A confidence threshold is set, but the file has no confidence values.")
    ranked = annotator_quality([each for each in annotations if each.annotator not in drop])
    dropped = [*drop, *[name for name in ranked if ranked[name] < 0][:drop_weakest]]

    def is_confident(annotation: Annotation) -> bool:
        limit = thresholds.get(annotation.annotator, confidence_above)
        return limit is None or (
            annotation.confidence is not None and annotation.confidence > limit
        )

    return [a for a in annotations if a.annotator not in dropped and is_confident(a)], dropped


def merge_labels(annotations: Iterable[Annotation]) -> dict[str, str]:
    """Most votes win, then the highest confidence, then the first label alphabetically."""
    merged = {}
    for key, votes in _by_text(annotations).items():
        n_votes = Counter(vote.label for vote in votes)
        merged[key] = min((-n_votes[v.label], -(v.confidence or 0), v.label) for v in votes)[2]
    return merged
