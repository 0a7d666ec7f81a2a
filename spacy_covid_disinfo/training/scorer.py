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
from .targets import only_labels, targets_of
from .vectors import encode_docs


def score_cantm(
    examples: Iterable[Example], *, labels: Sequence[str], model: Model, **kwargs: Any
) -> dict[str, Any]:
    """Categories are scored on the examples that have one of `labels`, topics on all with words.

    Other labels may be a `textcat`'s, whose scores go under the same keys.
    """
    examples = list(examples)
    results: dict[str, Any] = {}
    targets = targets_of([only_labels(eg.reference.cats, labels) for eg in examples], labels)
    is_labelled = targets.any(axis=1)
    if is_labelled.any():
        scores = numpy.array([[eg.predicted.cats.get(x, 0) for x in labels] for eg in examples])
        gold = targets.argmax(axis=1)
        results |= category_metrics(gold[is_labelled], scores[is_labelled], labels)

    docs = [eg.predicted for eg in examples if has_words(eg.predicted.text)]
    if docs:
        head = model.get_ref("head")
        counts = counts_for(head, [full_text(doc) for doc in docs])
        results |= perplexities(head, encode_docs(model, docs), counts) | coherences(head, counts)
    return results


@registry.scorers("spacy_covid_disinfo.cantm_scorer.v1")
def make_cantm_scorer() -> Callable[..., dict[str, Any]]:
    return score_cantm
