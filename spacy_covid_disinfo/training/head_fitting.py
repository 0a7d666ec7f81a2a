"""Fitting a fresh CANTM head on the vectors of a frozen encoder."""

from typing import Any

import numpy
from thinc.api import Adam, fix_random_seed, warmup_linear

from ..models.calibration import fit_temperature
from ..models.cantm_head import Head, cantm_loss, counts_for, reset_head
from ..text.bag_of_words import count_words, word_ids
from .encoded import Encoded, join

N_EPOCHS = 15
MIN_STEPS = 200
BATCH_SIZE = 128
LEARN_RATE = 0.005
WEIGHT_DECAY = 0.05
CLASSIFICATION_WEIGHT = 10.0
# The share of the classification loss that goes to the folds' labels, however few they are.
FOLDS_SHARE = 1 / 3
OFF_TOPIC_PART = "train/everyday"


def fit_on_parts(head: Head, parts: dict[str, Encoded], folds: list[Encoded]) -> None:
    """Fit on the training parts, the unlabelled texts and `folds`, then calibrate."""
    names = [name for name in parts if name.startswith("train/") or name == "unlabelled"]
    chosen = [parts[name] for name in names]
    if OFF_TOPIC_PART in names:
        # Everyday tweets teach a label, but their words would fill the topics.
        off_topic = parts[OFF_TOPIC_PART]
        chosen[names.index(OFF_TOPIC_PART)] = off_topic._replace(texts=[""] * len(off_topic.texts))
    if folds:
        trusted = join(folds)
        n_others = sum(float(part.targets.sum()) for part in chosen)
        weight = max(1.0, FOLDS_SHARE / (1 - FOLDS_SHARE) * n_others / len(trusted.texts))
        chosen.append(trusted._replace(targets=trusted.targets * weight))
    fit_head(head, join(chosen))
    # Model labels are easier to match than people's, so the dev set alone would leave the scores
    # too sure. The classifier is linear, and fits its own folds little better than unseen ones.
    known = join([parts["dev"], *folds])
    gold = known.targets.argmax(axis=1)
    head.attrs["temperature"] = fit_temperature(log_scores(head, known), gold)


def fit_head(head: Head, data: Encoded) -> None:
    fix_random_seed(0)
    head.attrs.update(classification_weight=CLASSIFICATION_WEIGHT, positive_topics=True)
    reset_head(head, data.texts, data.vectors.shape[1], data.targets.shape[1])
    vocabulary = head.attrs["vocabulary"]
    bags = [word_ids(text, vocabulary) for text in data.texts]
    n_steps = max(MIN_STEPS, N_EPOCHS * len(bags) // BATCH_SIZE)
    learn_rate: Any = warmup_linear(LEARN_RATE, n_steps // 20, n_steps)
    optimizer = Adam(learn_rate, L2=WEIGHT_DECAY, use_averages=False)
    n_passes = -(-n_steps * BATCH_SIZE // len(bags))
    order = numpy.concatenate([numpy.random.permutation(len(bags)) for _ in range(n_passes)])
    for step, rows in enumerate(order[: n_steps * BATCH_SIZE].reshape(n_steps, BATCH_SIZE)):
        counts = count_words([bags[row] for row in rows], len(vocabulary))
        outputs, backprop = head.begin_update((data.vectors[rows], counts))
        _, d_outputs = cantm_loss(head, outputs, data.targets[rows])
        d_outputs["m2_divergence"] *= _divergence_weight(step / n_steps)
        backprop(d_outputs)
        head.finish_update(optimizer)
        optimizer.step_schedules()


def _divergence_weight(progress: float) -> float:
    """At full weight from the start, M2 drops its latent vector and topics just repeat classes."""
    return 0.1 + 0.9 * min(1.0, progress / 0.9) ** 2


def log_scores(head: Head, data: Encoded) -> numpy.ndarray:
    return head.predict((data.vectors, counts_for(head, data.texts)))["log_scores"]
