"""The usual names of the columns that we read."""

import re
from collections.abc import Iterable, Mapping, Sequence

Aliases = Mapping[str, Sequence[str]]

# Where a table has several of a field's names, the first wins.
TEXT_COLUMNS: Aliases = {
    "text": (
        *("text", "full text", "tweet", "tweet text", "claim"),
        *("what did you fact check", "content", "message", "post"),
    ),
    # Often filled only for the long posts, whose text is cut off.
    "full_text": ("full text",),
}
POST_COLUMNS: Aliases = {
    **TEXT_COLUMNS,
    "id": ("id str", "id", "tweet id", "post id"),
    "explanation": ("explanation",),
    "origin": ("origin", "who said posted it"),
    "rating": ("rating", "final rating"),
    "page_text": ("page text",),
    "urls": ("urls",),
}


def plain_name(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def match_columns(names: Iterable[str], aliases: Aliases) -> dict[str, str]:
    """Map each field to its column, ignoring case, spacing and punctuation.

    An exact name wins, and a database's own, such as `_id`, matches only exactly.
    """
    names = list(names)
    loose = {plain_name(name): name for name in reversed(names) if not name.startswith("_")}
    return {
        field: alias if alias in names else loose[plain_name(alias)]
        for field, field_aliases in aliases.items()
        for alias in reversed(field_aliases)
        if alias in names or plain_name(alias) in loose
    }
