"""Callbacks for a training config."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.training import Corpus
from spacy.util import registry

from ..pipeline.cantm import cantm_components


@registry.callbacks("spacy_covid_disinfo.calibrate.v1")
def create_calibrate(path: Path | None) -> Callable[[Language], Language]:
    """For `[training.before_to_disk]`: calibrates the scores on the `.spacy` file at `path`."""
    return partial(_calibrate, path=path)


def _calibrate(nlp: Language, path: Path | None) -> Language:
    if path is None:  # `spacy assemble` has no dev set
        return nlp
    for component in cantm_components(nlp):
        examples = list(Corpus(path)(nlp))
        # A listener reads what the components before it leave on the Doc.
        for _, upstream in nlp.pipeline[: nlp.pipe_names.index(component.name)]:
            for example in examples:
                example.predicted = upstream(example.predicted)
        component.calibrate(examples)
    return nlp
