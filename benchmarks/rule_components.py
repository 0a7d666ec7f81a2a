"""What the five rule components cost, as multiples of the time that spaCy's tokenizer takes.

    python benchmarks/rule_components.py tweets.txt
    python benchmarks/rule_components.py tweets.csv --column tweet

The tokenizer and the components all remember the words they have seen, so each tweet is timed
once, in a new process. Times are CPU times, taken in turns on small batches, so that other work
on the machine weighs on all of them alike.
"""

import argparse
import csv
import sys
from pathlib import Path
from time import process_time

import spacy
from spacy.util import minibatch

COMPONENTS = [
    "tweet_normalizer",
    "tweet_language",
    "platform_matcher",
    "media_type_matcher",
    "veracity_matcher",
]
BUDGET = 1.2
TEXT_COLUMNS = ("text", "tweet", "full_text")
# Makes the components load their data, which a process pays for once and not for each tweet.
WARM_UP = "Don't share the video on Facebook: it's a fake photo https://youtu.be/x #StaySafe"


def read_tweets(path: Path, column: str | None) -> list[str]:
    """The distinct tweets of a CSV file, or of a text file with one on each line."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix.lower() == ".csv":
            rows = csv.DictReader(file, restval="")
            column = choose_column(list(rows.fieldnames or []), column)
            texts = [row[column].strip() for row in rows]
        else:
            texts = [line.strip() for line in file]
    return list(dict.fromkeys(filter(None, texts)))


def choose_column(header: list[str], column: str | None) -> str:
    for name in [column] if column else TEXT_COLUMNS:
        if name in header:
            return name
    sys.exit(f"Name the column of tweets with --column, one of: {', '.join(header)}")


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
    parser.add_argument("--column", help=f"the CSV's column (default: {', '.join(TEXT_COLUMNS)})")
    parser.add_argument("--limit", type=int, help="use only this many tweets")
    parser.add_argument("--components", nargs="+", choices=COMPONENTS, default=COMPONENTS)
    args = parser.parse_args()
    if not args.path.is_file():
        parser.error(f"there is no file {args.path}")
    tweets = read_tweets(args.path, args.column)[: args.limit]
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
