"""The optional dependencies."""

from importlib.util import find_spec


def require_train_extra(purpose: str) -> None:
    if not all(map(find_spec, ("torch", "transformers"))):
        raise ImportError(
            f"{purpose} needs torch and spacy-transformers. Install the train extra: "
            'run `pip install ".[train]"` in a clone of spacy_covid_disinfo.'
        )
