"""Tells the form in which a claim spread from the other media that a text speaks of."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from .pattern_set import Hit

# Labels of the patterns that say what a media word nearby stands for.
POINTER = "pointer"  # before it: "this letter", "viral text"
SHARING = "sharing"  # after it: "a list circulating"
FRAMING = "framing"  # after it: "a chart shows"
ORIGINAL = "original"  # before it: "the unedited clip"
EVIDENCE = "evidence"  # in its sentence: "denied it in a video"
BOILERPLATE = "boilerplate"  # in its sentence: "read the full article"
JOINER = "joiner"  # between two: "photos and videos"
ROLES = frozenset({POINTER, SHARING, FRAMING, ORIGINAL, EVIDENCE, BOILERPLATE, JOINER})

CLAIM = "claim"
_MAX_GAP_BEFORE = 1
_MAX_GAP_AFTER = 2
_N_OPENING_WORDS = 3


class Mention(NamedTuple):
    hit: Hit
    stands_for: str  # CLAIM, ORIGINAL or EVIDENCE
    joined: bool  # listed together with the media word before it
    shared_at: int | None  # where the next sharing verb of its sentence ends


def read_mentions(hits: list[Hit], *, is_origin: bool = False) -> list[Mention]:
    mentions: list[Mention] = []
    for _, group in groupby(hits, key=attrgetter("sentence")):
        sentence = list(group)
        if all(hit.label != BOILERPLATE for hit in sentence):
            mentions += _read_sentence(sentence, is_origin)
    return mentions


def _read_sentence(hits: list[Hit], is_origin: bool) -> Iterator[Mention]:
    cites_evidence = any(hit.label == EVIDENCE for hit in hits)
    shared_at = _next_sharing_verbs(hits)
    previous = None
    for index, hit in enumerate(hits):
        if hit.label in ROLES:
            continue
        before = {
            other.label
            for other in hits[max(index - 2, 0) : index]
            if hit.start - other.end <= _MAX_GAP_BEFORE
        }
        after = {
            other.label
            for other in hits[index + 1 : index + 4]
            if other.start - hit.end <= _MAX_GAP_AFTER
        }
        n_words_before = hit.start - hit.sentence - 1
        joined = previous is not None and _are_joined(previous.hit, hits, index)
        is_carrier = is_origin or joined or POINTER in before or after & {SHARING, FRAMING}
        if hit.ambiguous and not (is_carrier or n_words_before < _N_OPENING_WORDS):
            continue
        if previous and (joined or previous.hit.end == hit.start):
            stands_for = previous.stands_for
        elif ORIGINAL in before:
            stands_for = ORIGINAL
        elif cites_evidence and POINTER not in before and n_words_before > 1:
            stands_for = EVIDENCE
        else:
            stands_for = CLAIM
        previous = Mention(hit, stands_for, joined, shared_at[index])
        yield previous


def _next_sharing_verbs(hits: list[Hit]) -> list[int | None]:
    ends: list[int | None] = []
    end = None
    for hit in reversed(hits):
        end = hit.end if hit.label == SHARING else end
        ends.append(end)
    return ends[::-1]


def _are_joined(previous: Hit, hits: list[Hit], index: int) -> bool:
    joiner = hits[index - 1]
    return (
        joiner.label == JOINER and previous.end == joiner.start and joiner.end == hits[index].start
    )


def choose_form(mentions: list[Mention]) -> list[Hit]:
    """The first form that is named, with any that are listed together with it."""
    lists: list[list[Hit]] = []
    for mention in mentions:
        if mention.joined and lists:
            lists[-1].append(mention.hit)
        else:
            lists.append([mention.hit])
    # Nearly every photo or video comes with some text, so text alone is the last choice.
    with_more_than_text = (hits for hits in lists if any(hit.label != "text" for hit in hits))
    return next(with_more_than_text, lists[0] if lists else [])
