"""From a trained pipeline to one that runs without torch."""

from pathlib import Path

import spacy
from spacy.language import Language

from ..corpus.rows import InputError
from ..pipeline.cantm import Cantm, cantm_components


def load_with_cantm(path: Path) -> tuple[Language, Cantm]:
    nlp = spacy.load(path)
    if not (components := cantm_components(nlp)):
        raise InputError(f"The pipeline in {path} has no cantm component.")
    return nlp, components[0]


def export_pipeline(nlp: Language, path: Path) -> None:
    """The saved pipeline holds neither the training corpus's strings nor its paths."""
    for component in cantm_components(nlp):
        component.export()
    config = nlp.config.interpolate()
    exported = spacy.blank(
        config["nlp"]["lang"], config={key: config[key] for key in ("nlp", "components")}
    )
    left_out = ["strings", "meta", "config"]
    exported.from_bytes(nlp.to_bytes(exclude=left_out), exclude=left_out)
    # The training run's scores are not those of the exported model.
    exported.meta.update({key: nlp.meta[key] for key in nlp.meta.keys() - {"performance"}})
    path.parent.mkdir(parents=True, exist_ok=True)
    exported.to_disk(path)
