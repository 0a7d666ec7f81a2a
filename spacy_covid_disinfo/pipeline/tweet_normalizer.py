"""The `tweet_normalizer` component."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..extensions import claim_extensions, set_value
from ..text.normalizing import Normalizer


class TweetNormalizer:
    """Sets `doc._.normalized` to the Doc's text as plain, space-separated words."""

    def __init__(self, preset: str = "default", skip: Iterable[str] = ()) -> None:
        self._normalize = Normalizer(preset, skip)
        claim_extensions("normalized")

    def __call__(self, doc: Doc) -> Doc:
        set_value(doc, "normalized", self._normalize(doc.text))
        return doc

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A process that unpickles us has not run __init__.
        self.__dict__.update(state)
        claim_extensions("normalized")


@Language.factory(
    "tweet_normalizer",
    default_config={"preset": "default", "skip": []},
    assigns=["doc._.normalized"],
)
def make_tweet_normalizer(
    nlp: Language, name: str, preset: str, skip: list[str]
) -> TweetNormalizer:
    return TweetNormalizer(preset, skip)
