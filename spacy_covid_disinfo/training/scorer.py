"""The scorer of the `cantm` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model

from ..models.cantm_head import counts_for
from ..models.inputs import full_text, has_words
from .metrics import category_metrics, coherences, perplexities
from .targets import targets_of
from .vectors import encode_docs


def score_cantm(
    examples: Iterable[Example], *, labels: Sequence[str], model: Model, **kwargs: Any
) -> dict[str, Any]:
    """Categories are scored on the labelled examples, topics on all that have words."""
    examples = list(examples)
    results: dict[str, Any] = dict.fromkeys(("cats_score", "cats_accuracy", "cats_macro_f"))
    # A gold label that the model lacks is an error of the model, not of the data.
    gold_labels = {label for eg in examples for label, value in eg.reference.cats.items() if value}
    all_labels = [*labels, *sorted(gold_labels - set(labels))]
    targets = targets_of([eg.reference.cats for eg in examples], all_labels)
    is_labelled = targets.any(axis=1)
    if is_labelled.any():
        cats = [{label: eg.predicted.cats.get(label, 0) for label in labels} for eg in examples]
        scores = numpy.array([[row.get(label, 0) for label in all_labels] for row in cats])
        gold = targets.argmax(axis=1)
        results |= category_metrics(gold[is_labelled], scores[is_labelled], all_labels)

    docs = [eg.predicted for eg in examples if has_words(eg.predicted.text)]
    if docs:
        head = model.get_ref("head")
        counts = counts_for(head, [full_text(doc) for doc in docs])
        results |= perplexities(head, encode_docs(model, docs), counts) | coherences(head, counts)
    return results


@registry.scorers("spacy_covid_disinfo.cantm_scorer.v1")
def make_cantm_scorer() -> Callable[..., dict[str, Any]]:
    return score_cantm
