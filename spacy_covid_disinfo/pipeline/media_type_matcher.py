"""The form in which a claim spread."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..extensions import record_of, set_value
from .matching.component import RuleMatcher
from .matching.doc_text import text_and_skim
from .matching.fields import field_text
from .matching.media_mentions import (
    CLAIM,
    EVIDENCE,
    ORIGINAL,
    ROLES,
    Mention,
    choose_form,
    read_mentions,
)
from .matching.pattern_set import Hit, PatternSet
from .matching.schema import Pattern
from .matching.words import skim, split_words
from .platform_matcher import claim_platforms

MEDIA_TYPES = ("video", "image", "audio", "text")
VIDEO_PLATFORMS = frozenset({"youtube", "tiktok", "tv"})


@Language.factory(
    "media_type_matcher",
    default_config={"builtin_patterns": True, "spans_key": "media_types"},
    assigns=["doc._.media_types", "doc.spans"],
)
def make_media_type_matcher(
    nlp: Language, name: str, builtin_patterns: bool, spans_key: str
) -> "MediaTypeMatcher":
    return MediaTypeMatcher(nlp.vocab, name, builtin_patterns=builtin_patterns, spans_key=spans_key)


class MediaTypeMatcher(RuleMatcher):
    """Sets `doc._.media_types` from the first source that tells the form.

    The sources are the origin, the claim, the explanation and the fact-check page.
    """

    extension = "media_types"
    builtin_labels = MEDIA_TYPES
    roles = ROLES

    def __init__(
        self,
        vocab: Vocab,
        name: str = "media_type_matcher",
        *,
        builtin_patterns: bool = True,
        spans_key: str = "media_types",
    ) -> None:
        super().__init__(vocab, name, builtin_patterns=builtin_patterns)
        self.spans_key = spans_key
        # Its own copy, so that the result is the same with or without a platform_matcher.
        self._platforms = PatternSet(vocab, wanted=VIDEO_PLATFORMS)
        self._platforms.add_builtin("platforms")
        self._saved["platform_patterns"] = self._platforms

    def add_platform_patterns(self, patterns: Iterable[Pattern]) -> None:
        """Teach the cascade more names of platforms."""
        self._platforms.add(patterns)

    def __call__(self, doc: Doc) -> Doc:
        text, skimmed = text_and_skim(doc)
        record = record_of(doc)
        if record or self._patterns.may_match(skimmed) or self._platforms.may_match(skimmed):
            forms, in_text = self._cascade(text, skimmed, record)
            set_value(doc, self.extension, self._in_order(hit.label for hit in forms))
        else:
            in_text = []
            set_value(doc, self.extension, [])
        self._set_spans(doc, self.spans_key, in_text)
        return doc

    def _cascade(
        self, text: str, skimmed: list[str], record: dict[str, Any]
    ) -> tuple[list[Hit], list[Hit]]:
        """The matches that decide, and those in the text."""
        origin = field_text(record, "origin")
        in_claim = self._mentions(text, skimmed)
        # A claim is not the fact-checker speaking, so it cites no evidence.
        in_text = _form(in_claim, CLAIM) or _form(in_claim, EVIDENCE)
        if not (in_text or origin):
            in_text = self._video_platforms(text, skimmed)
        originals = _form(in_claim, ORIGINAL)
        forms = self._from_origin(origin) or in_text or self._from_fact_check(record, text)
        return forms or originals, in_text or originals

    def _mentions(self, text: str, skimmed: list[str]) -> list[Mention]:
        if not self._patterns.may_match(skimmed):
            return []
        return read_mentions(self._patterns.find(split_words(text)))

    def _video_platforms(self, text: str, skimmed: list[str]) -> list[Hit]:
        if not self._platforms.may_match(skimmed):
            return []
        return _as_video(self._platforms.find(split_words(text)))

    def _from_origin(self, origin: str) -> list[Hit]:
        if not origin:
            return []
        return _as_video(self._platforms.find_in_origin(origin)) or choose_form(
            read_mentions(self._patterns.find_in_origin(origin), is_origin=True)
        )

    def _from_fact_check(self, record: dict[str, Any], text: str) -> list[Hit]:
        urls = "" if field_text(record, "origin") else field_text(record, "urls")
        explanation = field_text(record, "explanation")
        in_explanation = self._mentions(explanation, skim(explanation))
        return (
            self._video_platforms(urls, skim(urls))
            or _form(in_explanation, CLAIM)
            or self._from_page(record, text)
            # If nothing else is named, what spread was a copy of that original. But a cited
            # article or document may have been retold in any form.
            or [hit for hit in _form(in_explanation, ORIGINAL) if hit.label != "text"]
        )

    def _from_page(self, record: dict[str, Any], text: str) -> list[Hit]:
        page = field_text(record, "page_text")
        if not page:
            return []
        in_text = self._platforms.find(split_words(text))
        own_platforms = claim_platforms(self._platforms, record, in_text)
        words = split_words(page)
        # For each sentence, where each platform is last named in it.
        platforms: dict[int, dict[str, int]] = {}
        for hit in self._platforms.find(words):
            platforms.setdefault(hit.sentence, {})[hit.label] = hit.start

        def rank(mention: Mention) -> tuple[bool, bool]:
            return max(
                (label in own_platforms, _is_strict(mention, start))
                for label, start in platforms[mention.hit.sentence].items()
            )

        mentions = [
            mention
            for mention in read_mentions(self._patterns.find(words))
            if mention.stands_for == CLAIM and mention.hit.sentence in platforms
        ]
        if not mentions:
            return []
        best_rank = max(map(rank, mentions))
        best = (mention for mention in mentions if rank(mention) == best_rank)
        # Of equals the first wins: a fact-check opens with the claim.
        _, first_sentence = next(groupby(best, key=lambda mention: mention.hit.sentence))
        return choose_form(list(first_sentence))


def _is_strict(mention: Mention, platform_start: int) -> bool:
    """A media word, a sharing verb and a platform, in that order."""
    return mention.shared_at is not None and mention.shared_at <= platform_start


def _form(mentions: list[Mention], stands_for: str) -> list[Hit]:
    return choose_form([mention for mention in mentions if mention.stands_for == stands_for])


def _as_video(platforms: list[Hit]) -> list[Hit]:
    return [hit._replace(label="video") for hit in platforms if hit.label in VIDEO_PLATFORMS]
