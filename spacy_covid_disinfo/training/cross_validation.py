"""Scoring a fresh head on each fold. The encoder has seen none of them."""

from collections.abc import Sequence
from typing import Any

import numpy
from tqdm import tqdm

from ..models.calibration import calibrated
from ..models.cantm_head import Head, counts_for
from .encoded import Encoded, fold_names
from .head_fitting import fit_on_parts, log_scores
from .metrics import category_metrics, coherences, perplexities
from .sources import text_key


def cross_validate(head: Head, parts: dict[str, Encoded], labels: Sequence[str]) -> dict[str, Any]:
    """Coherence is measured on the texts of all folds: one fold holds too few word pairs."""
    names = fold_names(parts)
    all_texts = [text for name in names for text in parts[name].texts]
    results: dict[str, list[dict[str, Any]]] = {"with_explanation": [], "claim_alone": []}
    for name in tqdm(names, desc="folds"):
        test, bare = parts[name], parts[f"{name}_bare"]
        keys = set(map(text_key, bare.texts))
        others = [_without(parts[n], parts[f"{n}_bare"], keys) for n in names if n != name]
        fit_on_parts(head, parts, others)
        topic_scores = perplexities(head, test.vectors, counts_for(head, test.texts))
        topic_scores |= coherences(head, counts_for(head, all_texts))
        results["with_explanation"].append(_category_scores(head, test, labels) | topic_scores)
        results["claim_alone"].append(_category_scores(head, bare, labels))
    return {kind: summarize(folds) for kind, folds in results.items() if folds}


def _without(part: Encoded, bare: Encoded, keys: set[str]) -> Encoded:
    """The same claim may stand in two folds."""
    rows = [row for row, text in enumerate(bare.texts) if text_key(text) not in keys]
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
