"""A fact-checker's rating, on one scale."""

from itertools import takewhile

from spacy.language import Language
from spacy.tokens import Doc

from ..extensions import record_of, set_value
from .matching.component import RuleMatcher
from .matching.fields import field_text
from .matching.pattern_set import Hit
from .matching.words import BREAK, Word, letters_of, skim, split_words

VERACITIES = ("false", "partly_false", "misleading", "no_evidence", "true", "other")

# Labels of the patterns that change a verdict, or may stand beside "true" without changing it.
_NEGATION = "negation"
_HEDGE = "hedge"
_CONTRAST = "contrast"
_FILLER = "filler"
# "Confirmed" alone is true, "not confirmed" lacks evidence, and "confirmed false" is false.
_PROOF = "proof"

_MAX_NEGATION_GAP = 3
_MAX_RESPACED_LENGTH = 60
_NEGATED = {"true": "false", "partly_false": "false", _PROOF: "no_evidence"}


@Language.factory(
    "veracity_matcher", default_config={"builtin_patterns": True}, assigns=["doc._.veracity"]
)
def make_veracity_matcher(nlp: Language, name: str, builtin_patterns: bool) -> "VeracityMatcher":
    return VeracityMatcher(nlp.vocab, name, builtin_patterns=builtin_patterns)


class VeracityMatcher(RuleMatcher):
    """Sets `doc._.veracity` from the record's rating. The text's own words are no verdict on it."""

    extension = "veracity"
    builtin_labels = VERACITIES
    roles = frozenset({_NEGATION, _HEDGE, _CONTRAST, _FILLER, _PROOF})

    def __call__(self, doc: Doc) -> Doc:
        rating = field_text(record_of(doc), "rating")
        set_value(doc, self.extension, self._fold(rating) if rating else None)
        return doc

    def _fold(self, rating: str) -> str:
        words = split_words(self._respace(rating))
        hits = self._patterns.find(words)
        verdicts = [
            _modified(words, hit, hits[max(index - 3, 0) : index], hits[index + 1 : index + 2])
            for index, hit in enumerate(hits)
            if hit.label == _PROOF or hit.label not in self.roles
        ]
        if _PROOF in verdicts:
            verdicts = [verdict for verdict in verdicts if verdict != _PROOF] or ["true"]
        if "true" not in verdicts:
            return next((verdict for verdict in verdicts if verdict != "other"), "other")
        objections = [verdict for verdict in verdicts if verdict not in ("true", "other")]
        if objections:
            return "partly_false" if objections[0] == "false" else objections[0]
        if any(hit.label in (_CONTRAST, _HEDGE) for hit in hits):
            return "partly_false"
        # A word that we do not know may well be a reservation.
        return "true" if _says_only_true(words, hits) else "other"

    def _respace(self, rating: str) -> str:
        """Mend a rating such as `PANTSONFIRE` or `MostlyTrue`: one or two phrases, badly spaced."""
        phrases = self._patterns.phrase_by_letters
        letters = letters_of(rating)
        if letters in phrases:
            return phrases[letters]
        if len(letters) <= _MAX_RESPACED_LENGTH:
            for cut in range(1, len(letters)):
                if letters[:cut] in phrases and letters[cut:] in phrases:
                    return f"{phrases[letters[:cut]]} {phrases[letters[cut:]]}"
        return rating


def _modified(words: list[Word], verdict: Hit, before: list[Hit], after: list[Hit]) -> str:
    before = [hit for hit in before if hit.sentence == verdict.sentence]
    # What stands before the "but" of "not false but misleading" belongs to another verdict.
    before = list(takewhile(lambda hit: hit.label != _CONTRAST, reversed(before)))[::-1]
    for index, hit in enumerate(before):
        if hit.label == _NEGATION and _reaches(words, hit, verdict):
            # "Mostly not true" leaves some truth; "not even half true" does not.
            if verdict.label == "true" and any(other.label == _HEDGE for other in before[:index]):
                return "partly_false"
            return _NEGATED.get(verdict.label, "other")
    after = [hit for hit in after if hit.start <= verdict.end + 1]
    is_hedged = any(hit.label == _HEDGE for hit in before + after)
    return "partly_false" if is_hedged and verdict.label in ("true", "false") else verdict.label


def _reaches(words: list[Word], negation: Hit, verdict: Hit) -> bool:
    """True for "not at all true", but not for "no, false"."""
    return verdict.start - negation.end <= _MAX_NEGATION_GAP and all(
        word.text not in ",;:-" for word in words[negation.end : verdict.start]
    )


def _says_only_true(words: list[Word], hits: list[Hit]) -> bool:
    known = {
        position
        for hit in hits
        if hit.label in ("true", _PROOF, _FILLER)
        for position in range(hit.start, hit.end)
    }
    return all(
        position in known or word.text == BREAK or not (skim(word.text) or word.text == "?")
        for position, word in enumerate(words)
    )
