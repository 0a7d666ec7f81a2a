"""What a model reads of a Doc. It depends on no other component, so training and use agree."""

from spacy.tokens import Doc

from ..extensions import record_of
from ..text.cleaning import clean_text


def with_explanation(claim: str, explanation: str | None) -> str:
    return f"{claim} {explanation}" if explanation else claim


def full_text(doc: Doc) -> str:
    """The Doc's text, followed by the fact-checker's explanation if its record has one."""
    explanation = record_of(doc).get("explanation")
    # pandas gives an empty cell as NaN.
    return with_explanation(doc.text, explanation if isinstance(explanation, str) else None)


def has_words(text: str) -> bool:
    """Links, handles, numbers and emoji are not words."""
    return any(map(str.isalpha, clean_text(text)))
