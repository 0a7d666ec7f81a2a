"""Steps for what social media adds to prose: links, handles, retweet marks and hashtags."""

import re

_LINK = re.compile(
    r"""
      https?://t\.co/[a-z0-9]*+…?       # its end is known, so text glued to it survives
    | (?:https?|ftp):/\S*
    | \bhttps?:?(?:…|\.\.\.) | \bhtt…   # cut off in a retweet
    | \bwww\.\w\S*
    | pic\.twitter\.com/\S*
    | (?<![\w@-])(?<![\w-]\.)(?:[a-z0-9-]++\.)+(?-i:com|org|net|gov|edu|int|info|news|[a-z]{2})/\S*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_HANDLE = re.compile(
    r"""
    @(?<![A-Za-z0-9_]@)                 # not an e-mail address
    [A-Za-z0-9_]++
    (?:@[A-Za-z0-9_-]++(?:\.[a-z0-9-]++)*+ | (?:-[a-z0-9]++)*+\.bsky\.social)*+
    (?:['’]s\b)?
    """,
    re.VERBOSE,
)
_RETWEET_MARK = re.compile(
    r"""
      \b(?:RT|rt)\s*+(?=@\w)(?:@[\w.@-]*\w:?)?
    | ^\s*+(?:RT(?![\s-]*+(?i:q?PCR|LAMP))(?:[\s:]++|$))++
    """,
    re.VERBOSE,
)
_HASHTAG = re.compile(r"#(\w+)")
# Names that a split at capitals would tear apart, or that need no capital to be recognised.
_HASHTAG_TERM = re.compile(
    r"""(
      (?i:covid[_ー]*+(?:20)?19 | sars_?cov_?2 | coronavirus(?:es)? | youtube(?:rs?)? | whatsapp
        | tiktok | covidiots?)
    | COVID | (?:2019)?nCoV(?:2019|19)? | mRNA | (?<![0-9])5G
    )""",
    re.VERBOSE,
)
_YEAR_AFTER_WORD = re.compile(r"(?<=[a-z]{3})(?=20[0-9]{2}(?![0-9]))")


def remove_links(text: str) -> str:
    # The pattern is slow, so it only sees the words that could hold a link.
    if not _may_hold_link(text):
        return text
    return " ".join(
        [_LINK.sub(" ", word) if _may_hold_link(word) else word for word in text.split()]
    )


def has_link(text: str) -> bool:
    return _LINK.search(text) is not None


def _may_hold_link(text: str) -> bool:
    return "/" in text or "htt" in text or "ww." in text or "WW." in text


def remove_handles(text: str) -> str:
    return _HANDLE.sub(" ", text) if "@" in text else text


def remove_retweet_marks(text: str) -> str:
    """Remove a leading `RT`, and `RT @name:` anywhere; `RT-PCR` is a test and stays."""
    return _RETWEET_MARK.sub(" ", text) if "RT" in text or "rt @" in text else text


def split_hashtags(text: str) -> str:
    """`#BillGates` becomes `Bill Gates`; `#5G` and `#COVID19` stay one term."""
    return _HASHTAG.sub(_split_hashtag, text) if "#" in text else text


def _split_hashtag(match: re.Match[str]) -> str:
    words = []
    for index, piece in enumerate(_HASHTAG_TERM.split(match[1])):
        if index % 2:
            words.append(piece.replace("_", "").replace("ー", ""))
        else:
            for part in _YEAR_AFTER_WORD.sub("_", piece).split("_"):
                words.extend(_split_at_capitals(part))
    follows_word = match.start() > 0 and match.string[match.start() - 1] not in "([\"'“‘"
    return " " * follows_word + " ".join(filter(None, words))


def _split_at_capitals(name: str) -> list[str]:
    words = []
    start = 0
    for index in range(1, len(name)):
        if name[index].isupper() and _starts_word(name, index, start):
            words.append(name[start:index])
            start = index
    return [*words, name[start:]]


def _starts_word(name: str, index: int, word_start: int) -> bool:
    if name[index - 1].islower():
        is_prefix = index - word_start <= 2 and name[word_start:index] in ("i", "e", "Mc")
        return not is_prefix
    following = name[index + 1 : index + 3]
    is_plural_acronym = following[:1] == "s" and not following[1:].islower()
    return following[:1].islower() and not is_plural_acronym
