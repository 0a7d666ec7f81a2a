"""From a data folder to `.spacy` files."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from ..corpus.rows import InputError
from ..models.inputs import has_words
from ..models.topics import OFF_TOPIC
from .exclusion import CopyFinder
from .sources import DataFolder, Item, assign_split, text_key

MAX_EVERYDAY_TWEETS = 3000
# Model-written posts supplement a folder's own texts and must not outweigh them.
MAX_WRITTEN_SHARE = 0.3

Parts = dict[str, list[Item]]


def convert(data: Path, assets: Path, corpus: Path) -> dict[str, int]:
    """Write each part as `corpus/<part>.spacy`, and return the parts' sizes."""
    parts = split_folder(DataFolder(data), assets)
    labels = sorted({label for items in parts.values() for item in items for label in item.cats})
    # Files of an earlier run would be read along with the new ones.
    for pattern in ("train/*", "test/*", "folds/*/*", "unlabelled"):
        for stale in corpus.glob(f"{pattern}.spacy"):
            stale.unlink()
    nlp = spacy.blank("en")
    for name, items in parts.items():
        docs = DocBin(attrs=["ORTH"])
        for item in items:
            doc = nlp.make_doc(item.full_text)
            doc.cats = dict.fromkeys(labels, 0.0) | item.cats if item.cats else {}
            docs.add(doc)
        path = corpus / f"{name}.spacy"
        path.parent.mkdir(parents=True, exist_ok=True)
        docs.to_disk(path)
    return {name: len(items) for name, items in parts.items()}


def split_folder(folder: DataFolder, assets: Path) -> Parts:
    claims = _usable(folder.read("category/*", needs_category=True))
    posts = _usable(folder.read("stance/*", needs_category=True))
    folded = [item for item in claims if item.fold]
    unlabelled = [item for item in claims + posts if not item.cats]
    unlabelled += folder.unlabelled("analysis/ifcn*")
    by_kind = {
        "claims": [item for item in claims if item.cats and not item.fold],
        "posts": [item for item in posts if item.cats],
        "everyday": _usable(folder.everyday()),
    }
    if not by_kind["claims"] + by_kind["posts"]:
        raise InputError(
            f"{folder.path} has nothing to train on. Put a table with text and category columns "
            "in its category/ folder. Rows with a fold are kept from the encoder, for testing."
        )
    labels = {label for item in claims + posts for label in item.cats}
    train, dev, test = (
        {
            kind: [i for i in items if assign_split(i, kind) == split]
            for kind, items in by_kind.items()
        }
        for split in ("train", "dev", "test")
    )
    train["everyday"] = _sample(train["everyday"], MAX_EVERYDAY_TWEETS)
    written = list(DataFolder(assets).read("written_posts/*"))
    if labels == {label for item in written for label in item.cats}:
        train["posts"] += folder.extra_labelled(assets / "extra_labels.csv")
        n_own = len(train["claims"]) + len(train["posts"])
        train["written"] = _sample(written, int(MAX_WRITTEN_SHARE * n_own))
    elif by_kind["everyday"] and OFF_TOPIC not in labels:
        raise InputError(
            f"ordinary_tweets.txt teaches the label {OFF_TOPIC}, which your data lacks."
        )

    finder = CopyFinder([*claims, *posts, *unlabelled, *by_kind["everyday"]])
    excluded = [*folded, *_flat(test), *folder.unlabelled("fake/constraint_test.csv")]
    dev_items = finder.without_copies(_flat(dev), excluded)
    if not dev_items:
        raise InputError(
            f"{folder.path} has too few texts for a dev set. Add more, or give some rows the "
            "split dev."
        )
    excluded += dev_items
    train = {kind: finder.without_copies(items, excluded) for kind, items in train.items()}
    trained = {text_key(item.text) for item in _flat(train)}
    unlabelled = [item for item in _usable(unlabelled) if text_key(item.text) not in trained]
    parts = {
        f"train/{kind}": items + _bare(items, explained_only=True) for kind, items in train.items()
    }
    parts["dev"] = _bare(dev_items)
    parts["unlabelled"] = finder.without_copies(unlabelled, excluded)
    # The final head learns from every fold, so a test text that copies one is not unseen.
    parts |= {f"test/{kind}": _bare(finder.without_copies(test[kind], folded)) for kind in test}
    return {name: items for name, items in (parts | _fold_parts(folded)).items() if items}


def _fold_parts(folded: list[Item]) -> Parts:
    parts = {}
    for fold in sorted({item.fold for item in folded}):
        held_out = [item for item in folded if item.fold == fold]
        keys = {text_key(item.text) for item in held_out}
        parts[f"folds/{fold}/train"] = [item for item in folded if text_key(item.text) not in keys]
        parts[f"folds/{fold}/test"] = held_out
        parts[f"folds/{fold}/test_bare"] = _bare(held_out)
    return parts


def _usable(items: Iterable[Item]) -> list[Item]:
    return [item for item in items if has_words(item.text)]


def _flat(parts: Parts) -> list[Item]:
    return [item for items in parts.values() for item in items]


def _bare(items: list[Item], explained_only: bool = False) -> list[Item]:
    return [replace(i, explanation="") for i in items if i.explanation or not explained_only]


def _sample(items: list[Item], size: int) -> list[Item]:
    return sorted(items, key=lambda item: text_key(item.text))[:size]
