"""The text that a transformer encoder reads."""

from .characters import fold_unicode, resolve_entities
from .markup import remove_handles, remove_links, remove_retweet_marks, split_hashtags
from .words import shorten_stretched


def clean_text(text: str) -> str:
    """Strip a post of its markup; case, punctuation, numbers, emoji and stop words stay."""
    text = fold_unicode(resolve_entities(text))
    text = remove_handles(remove_retweet_marks(remove_links(text)))
    text = shorten_stretched(split_hashtags(text))
    return " ".join(text.split())
