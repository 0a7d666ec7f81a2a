"""Posts a second through each interface, as ratios to the alternatives in the same run.

    python benchmarks/cantm_speed.py posts.csv

The alternatives run only their encoder, through spacy-transformers, so the
ratios understate our lead. Needs the train extra.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

import spacy
import srsly

from spacy_covid_disinfo.corpus.posts import read_posts

ALTERNATIVES = {"intfloat/e5-small-v2": 300, "google-bert/bert-base-uncased": 100}


def rate(run: Callable[[list[str]], Iterable], texts: list[str]) -> float:
    start = time.perf_counter()
    deque(run(texts), maxlen=0)
    return len(texts) / (time.perf_counter() - start)


def run_command(texts: list[str]) -> list:
    with tempfile.TemporaryDirectory() as folder:
        posts = Path(folder, "posts.jsonl")
        srsly.write_jsonl(posts, ({"text": text} for text in texts))
        command = [sys.executable, "-m", "spacy_covid_disinfo", "annotate", posts]
        return [subprocess.run(command, check=True, capture_output=True)]


def main(posts: Path, n_posts: int) -> None:
    texts = [post.text for post in islice(read_posts(posts), n_posts)]
    nlp = spacy.blank("en")
    nlp.add_pipe("cantm")
    nlp("Open the sessions before timing.")
    rates = {
        "nlp(text)": rate(lambda texts: map(nlp, texts), texts[:300]),
        "nlp.pipe, 100 posts": rate(nlp.pipe, texts[-100:]),
        "nlp.pipe": rate(nlp.pipe, texts),
        "nlp.pipe, n_process=2": rate(lambda t: nlp.pipe(t, n_process=2, batch_size=100), texts),
        "annotate, with start-up": rate(run_command, texts),
    }
    for name, n_texts in ALTERNATIVES.items():
        other = spacy.blank("en")
        other.add_pipe("transformer", config={"model": {"name": name}})
        other.initialize()
        other("Warm up.")
        rates[name] = rate(other.pipe, texts[:n_texts])
    for name, posts_a_second in rates.items():
        ratios = "".join(f"{posts_a_second / rates[other]:8.1f}x" for other in ALTERNATIVES)
        print(f"{name:32}{posts_a_second:8.0f}/s{ratios}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts", type=Path)
    parser.add_argument("--n-posts", type=int, default=2000)
    main(**vars(parser.parse_args()))
