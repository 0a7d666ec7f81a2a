"""The CANTM architecture: any encoder, then the head."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from .cantm_head import build_head, counts_for, reset_head
from .inputs import full_text
from .runtime import Arrays

N_DOCS_FOR_SHAPES = 8


@registry.architectures("spacy_covid_disinfo.CANTM.v1")
def build_cantm(
    encoder: Model[list[Doc], Floats2d],
    n_topics: int = 50,
    n_words: int = 2000,
    merge_width: int = 768,
    n_samples: int = 1,
    classification_weight: float = 50.0,
    drop_filler: bool = True,
    positive_topics: bool = True,
    frequency_power: float = 0.2,
    learn_rate_scale: float = 1.0,
) -> Model[list[Doc], Arrays]:
    """Initialise it with every training Doc, which the vocabulary comes from."""
    sizes = {
        "n_topics": n_topics,
        "n_words": n_words,
        "merge_width": merge_width,
        "n_samples": n_samples,
    }
    for name, size in sizes.items():
        if size < 1:
            raise ValueError(f"CANTM's {name} must be at least 1, not {size}.")
    head = build_head(
        learn_rate_scale,
        classification_weight=classification_weight,
        drop_filler=drop_filler,
        positive_topics=positive_topics,
        frequency_power=frequency_power,
        **sizes,
    )
    return Model(
        "cantm",
        _forward,
        init=_init,
        layers=[encoder, head],
        refs={"encoder": encoder, "head": head},
    )


def _init(model: Model, X: list[Doc], Y: Any) -> None:
    encoder, head = model.layers
    encoder.initialize(X=X[:N_DOCS_FOR_SHAPES])
    width = encoder.predict(X[:1]).shape[1]
    reset_head(head, [full_text(doc) for doc in X], width, n_labels=Y.shape[1])


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Arrays, Callable]:
    encoder, head = model.layers
    vectors, backprop_encoder = encoder(docs, is_train)
    counts = counts_for(head, [full_text(doc) for doc in docs])
    outputs, backprop_head = head((model.ops.to_numpy(vectors), counts), is_train)

    def backprop(d_outputs: Arrays) -> list[Doc]:
        return backprop_encoder(model.ops.asarray2f(backprop_head(d_outputs)))

    return outputs, backprop
