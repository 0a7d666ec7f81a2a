"""An encoder over any layer that gives a vector a token: tok2vec, transformer or listener."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, chain, list2ragged, reduce_mean
from thinc.types import Floats2d


@registry.architectures("spacy_covid_disinfo.TokenEncoder.v1")
def build_token_encoder(tok2vec: Model[list[Doc], list[Floats2d]]) -> Model[list[Doc], Floats2d]:
    """The mean of the token vectors."""
    encoder: Model[Any, Any] = chain(tok2vec, list2ragged(), reduce_mean())
    return encoder


@registry.callbacks("spacy_covid_disinfo.train_top_layers.v1")
def create_train_top_layers(trainable_layers: int) -> Callable[[Language], Language]:
    """For `[initialize.after_init]`: freezes the rest of every spacy-transformers model."""
    return partial(_train_top_layers, n_layers=trainable_layers)


def _train_top_layers(nlp: Language, n_layers: int) -> Language:
    from spacy_transformers.layers import TransformerModel

    from .transformer_module import train_top_layers

    models = [getattr(component, "model", None) for _, component in nlp.pipeline]
    for layer in (layer for model in models if isinstance(model, Model) for layer in model.walk()):
        if isinstance(layer, TransformerModel):
            train_top_layers(layer.transformer, n_layers)
    return nlp
