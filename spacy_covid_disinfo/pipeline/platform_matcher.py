"""Where a claim spread."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..extensions import record_of, set_value
from .matching.component import RuleMatcher
from .matching.doc_text import text_and_skim
from .matching.fields import field_text
from .matching.pattern_set import Hit, PatternSet
from .matching.words import split_words

PLATFORMS = (
    "facebook",
    "twitter",
    "whatsapp",
    "instagram",
    "youtube",
    "tiktok",
    "line",
    "tv",
    "news",
    "blog",
    "other_social",
    "other_messaging",
)


@Language.factory(
    "platform_matcher",
    default_config={"builtin_patterns": True, "spans_key": "platforms"},
    assigns=["doc._.platforms", "doc.spans"],
)
def make_platform_matcher(
    nlp: Language, name: str, builtin_patterns: bool, spans_key: str
) -> "PlatformMatcher":
    return PlatformMatcher(nlp.vocab, name, builtin_patterns=builtin_patterns, spans_key=spans_key)


class PlatformMatcher(RuleMatcher):
    """Sets `doc._.platforms` from the record's origin or, without one, the text and its links."""

    extension = "platforms"
    builtin_labels = PLATFORMS

    def __init__(
        self,
        vocab: Vocab,
        name: str = "platform_matcher",
        *,
        builtin_patterns: bool = True,
        spans_key: str = "platforms",
    ) -> None:
        super().__init__(vocab, name, builtin_patterns=builtin_patterns)
        self.spans_key = spans_key

    def __call__(self, doc: Doc) -> Doc:
        text, skimmed = text_and_skim(doc)
        in_text = (
            self._patterns.find(split_words(text)) if self._patterns.may_match(skimmed) else []
        )
        platforms = claim_platforms(self._patterns, record_of(doc), in_text)
        set_value(doc, self.extension, self._in_order(platforms))
        self._set_spans(doc, self.spans_key, in_text)
        return doc


def claim_platforms(patterns: PatternSet, record: dict[str, Any], in_text: list[Hit]) -> set[str]:
    if origin := field_text(record, "origin"):
        hits = patterns.find_in_origin(origin)
    elif urls := field_text(record, "urls"):
        hits = in_text + patterns.find(split_words(urls))
    else:
        hits = in_text
    return {hit.label for hit in hits}
