"""The `tweet_language` component."""

from spacy.language import Language
from spacy.tokens import Doc

from ..extensions import claim_extensions, set_value
from ..text.language import detect_language
from ..text.language_backends import load_backend


class TweetLanguage:
    """Sets `doc._.detected_lang` to an ISO 639-1 code, or to `und` when it cannot tell."""

    def __init__(self, backend: str = "fasttext") -> None:
        load_backend(backend)  # so that a wrong name or a missing package fails in add_pipe
        self.backend = backend
        claim_extensions("detected_lang")

    def __call__(self, doc: Doc) -> Doc:
        set_value(doc, "detected_lang", detect_language(doc.text, self.backend))
        return doc

    def __reduce__(self) -> tuple[type["TweetLanguage"], tuple[str]]:
        # Through __init__, so that the process that unpickles us has the extension.
        return type(self), (self.backend,)


@Language.factory(
    "tweet_language", default_config={"backend": "fasttext"}, assigns=["doc._.detected_lang"]
)
def make_tweet_language(nlp: Language, name: str, backend: str) -> TweetLanguage:
    return TweetLanguage(backend)
