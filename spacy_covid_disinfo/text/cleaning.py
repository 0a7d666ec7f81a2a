"""The text that a transformer encoder reads."""

from .characters import fold_unicode, resolve_entities
from .markup import remove_handles, remove_links, remove_retweet_marks, split_hashtags
from .word_cache import WordCache
from .words import shorten_stretched


def clean_text(text: str) -> str:
    """Strip a post of its markup; case, punctuation, numbers, emoji and stop words stay."""
    text = remove_retweet_marks(remove_links(fold_unicode(resolve_entities(text))))
    return _cleaned_words.rewrite_words(text)


def _clean_word(word: str) -> str:
    return " ".join(shorten_stretched(split_hashtags(remove_handles(word))).split())


_cleaned_words = WordCache(_clean_word)
