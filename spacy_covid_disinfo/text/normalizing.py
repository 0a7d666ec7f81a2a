"""From a post to a string of plain words."""

from .characters import (
    fold_unicode,
    lower_case,
    remove_emoji,
    resolve_entities,
    strip_loose_marks,
)
from .contractions import expand_contractions
from .markup import remove_handles, remove_links, remove_retweet_marks, split_hashtags
from .stop_words import STOP_WORDS
from .words import join_covid_19, remove_punctuation, shorten_stretched, zero_numbers


def normalize(text: str) -> str:
    """The value of `doc._.normalized` with the default steps."""
    text = fold_unicode(resolve_entities(text))
    text = join_covid_19(remove_handles(remove_retweet_marks(remove_links(text))))
    text = expand_contractions(shorten_stretched(remove_emoji(split_hashtags(text))))
    words = (
        zero_numbers(strip_loose_marks(w)) for w in lower_case(remove_punctuation(text)).split()
    )
    return " ".join(word for word in words if word and word not in STOP_WORDS)
