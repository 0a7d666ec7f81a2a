"""Scoring a fresh head on each fold. The encoder has seen none of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy
from tqdm import tqdm

from ..models.calibration import calibrated
from ..models.cantm_head import Head, counts_for
from .encoded import Encoded, corpus_labels, fold_names, load_encoded, part_names, read_docs
from .head_fitting import fit_on_parts, log_scores
from .metrics import category_metrics, coherences, perplexities


def cross_validate(head: Head, corpus: Path, vectors: Path) -> dict[str, Any]:
    """Coherence is measured on the texts of all folds: one fold holds too few word pairs."""
    labels = corpus_labels(corpus)
    parts = load_encoded(corpus, vectors, labels)
    names = fold_names(parts)
    all_texts = [text for name in names for text in parts[name].texts]
    results: dict[str, list[dict[str, Any]]] = {"with_explanation": [], "claim_alone": []}
    for name in tqdm(names, desc="folds"):
        test, bare = parts[name], parts[f"{name}_bare"]
        train_files = part_names(corpus, name.replace("/test", "/train"))
        allowed = {doc.text for file in train_files for doc in read_docs(corpus / f"{file}.spacy")}
        others = [_only(parts[other], allowed) for other in names if other != name]
        fit_on_parts(head, parts, others)
        topic_scores = perplexities(head, test.vectors, counts_for(head, test.texts))
        topic_scores |= coherences(head, counts_for(head, all_texts))
        results["with_explanation"].append(_category_scores(head, test, labels) | topic_scores)
        results["claim_alone"].append(_category_scores(head, bare, labels))
    return {kind: summarize(folds) for kind, folds in results.items() if folds}


def _only(part: Encoded, texts: set[str]) -> Encoded:
    rows = [row for row, text in enumerate(part.texts) if text in texts]
    return Encoded([part.texts[row] for row in rows], part.vectors[rows], part.targets[rows])


def _category_scores(head: Head, data: Encoded, labels: Sequence[str]) -> dict[str, Any]:
    scores = calibrated(log_scores(head, data), head.attrs["temperature"])
    return category_metrics(data.targets.argmax(axis=1), scores, labels)


def summarize(folds: list[dict[str, Any]]) -> dict[str, Any]:
    """The mean and standard deviation of every figure, and the folds themselves."""
    columns: dict[str, list[float]] = {}
    for fold in folds:
        per_label = {f"f_{label}": s["f"] for label, s in fold.get("cats_f_per_type", {}).items()}
        for name, value in (fold | per_label).items():
            if isinstance(value, float):
                columns.setdefault(name, []).append(value)
    return {
        "mean": {name: float(numpy.mean(values)) for name, values in columns.items()},
        "std": {name: float(numpy.std(values)) for name, values in columns.items()},
        "folds": folds,
    }
