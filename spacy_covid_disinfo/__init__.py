"""spaCy components for analysing COVID-19 disinformation."""

from pathlib import Path

import spacy
from spacy.language import Language

from .pretrained import SHIPPED, find_component

__all__ = ["load"]

RULE_COMPONENTS = (
    "tweet_normalizer",
    "tweet_language",
    "platform_matcher",
    "media_type_matcher",
    "veracity_matcher",
)


def load(model: str | Path = "accurate") -> Language:
    """Every component, with a shipped model or around the saved pipeline in a folder."""
    component_folder, _ = find_component(model, "cantm")
    if str(model) in SHIPPED:
        nlp = spacy.blank("en")
        nlp.add_pipe("cantm", config={"pretrained": str(model)})
    else:
        nlp = spacy.load(component_folder.parent)
    present = set(nlp.pipe_factories.values())
    for factory in reversed(RULE_COMPONENTS):
        if factory not in present:
            nlp.add_pipe(factory, first=True)
    return nlp
