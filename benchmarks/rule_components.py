"""What the five rule components cost, as multiples of the time that spaCy's tokenizer takes.

    python benchmarks/rule_components.py tweets.txt
    python benchmarks/rule_components.py tweets.csv

The tokenizer and the components all remember the words they have seen, so each tweet is timed
once, in a new process. Times are CPU times, taken in turns on small batches, so that other work
on the machine weighs on all of them alike.
"""

import argparse
from pathlib import Path
from time import process_time

import spacy
from spacy.util import minibatch

from spacy_covid_disinfo.corpus.posts import read_posts

COMPONENTS = [
    "tweet_normalizer",
    "tweet_language",
    "platform_matcher",
    "media_type_matcher",
    "veracity_matcher",
]
BUDGET = 1.2
# Makes the components load their data, which a process pays for once and not for each tweet.
WARM_UP = "Don't share the video on Facebook: it's a fake photo https://youtu.be/x #StaySafe"


def measure(tweets: list[str], names: list[str]) -> dict[str, float]:
    """CPU seconds for the tokenizer and for each component."""
    nlp = spacy.blank("en")
    for name in names:
        nlp.add_pipe(name)
    nlp(WARM_UP)
    seconds = dict.fromkeys(["tokenizer", *names], 0.0)
    for batch in minibatch(tweets, size=500):
        start = process_time()
        docs = [nlp.make_doc(tweet) for tweet in batch]
        seconds["tokenizer"] += process_time() - start
        for name, component in nlp.pipeline:
            start = process_time()
            for doc in docs:
                component(doc)
            seconds[name] += process_time() - start
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("path", type=Path, help="a CSV file, or a text file with a tweet a line")
    parser.add_argument("--text-column", help="the column, if it has none of the usual names")
    parser.add_argument("--limit", type=int, help="use only this many tweets")
    parser.add_argument("--components", nargs="+", choices=COMPONENTS, default=COMPONENTS)
    args = parser.parse_args()
    if not args.path.is_file():
        parser.error(f"there is no file {args.path}")
    posts = read_posts(args.path, text_column=args.text_column)
    tweets = list(dict.fromkeys(post.text.strip() for post in posts))[: args.limit]
    if not tweets:
        parser.error(f"there are no tweets in {args.path}")

    seconds = measure(tweets, args.components)
    seconds["components together"] = sum(seconds[name] for name in args.components)
    print(f"{len(tweets):,} tweets; the budget for all five is {BUDGET} x the tokenizer")
    print(f"{'':20}{'us a tweet':>12}{'x tokenizer':>13}")
    for name, spent in seconds.items():
        print(f"{name:20}{spent / len(tweets) * 1e6:12.1f}{spent / seconds['tokenizer']:13.2f}")


if __name__ == "__main__":
    main()
