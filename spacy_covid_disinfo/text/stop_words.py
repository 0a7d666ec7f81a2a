"""The default stop words (model-written).

Stock lists also drop words that carry a claim. This one keeps negations (`not`, `no`, `never`,
`without`), `who` and `us` (the WHO, the US), and words of degree such as `only`, `all` and `more`.
`amp` is what is left of `&amp;` in text that another tool has stripped of punctuation.
"""

_STOP_WORDS = """
    a an the this that these those each some any such other another both either own same
    i im me my mine myself we our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    what which whom whose when where why how there here
    am is are was were be been being have has had having do does did doing
    will would shall should can could may might must
    and or but if because as so than then though although while whether also
    of at by for with about between into onto through during before after above below
    to from up down in out on off over under upon within via per until
    again further once just very too amp
"""

STOP_WORDS = frozenset(_STOP_WORDS.split())


def remove_stop_words(stop_words: frozenset[str], text: str) -> str:
    return " ".join([word for word in text.split() if word.lower() not in stop_words])
