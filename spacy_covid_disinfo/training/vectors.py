"""Running an encoder alone."""

from collections.abc import Iterable

import numpy
from spacy.tokens import Doc
from spacy.util import minibatch
from thinc.api import Model

BATCH_SIZE = 256


def encode_docs(model: Model, docs: Iterable[Doc]) -> numpy.ndarray:
    """`(n_docs, width)`, from the encoder of a CANTM model."""
    encoder = model.get_ref("encoder")
    batches = minibatch(docs, BATCH_SIZE)
    return numpy.concatenate([model.ops.to_numpy(encoder.predict(batch)) for batch in batches])
