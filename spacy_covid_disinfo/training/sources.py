"""Reading a data folder into labelled texts, each with its role."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..corpus.columns import POST_COLUMNS, TEXT_COLUMNS
from ..corpus.rows import InputError, read_label_rows, read_rows
from ..models.inputs import with_explanation
from ..models.topics import OFF_TOPIC

COLUMNS = {
    **TEXT_COLUMNS,
    "explanation": POST_COLUMNS["explanation"],
    "category": ("category", "label"),
    "runner_up": ("runner up",),
    "fold": ("fold",),
    "split": ("split",),
}
SPLITS = ("train", "dev", "test")
RUNNER_UP_SHARE = 0.3
# Of twenty hash buckets, how many go to the test set and how many to the dev set.
N_BUCKETS = 20
HELD_OUT_BUCKETS = {"claims": (2, 1), "posts": (0, 2), "everyday": (4, 0)}
# Sets without categories, for some of whose texts `extra_labels.csv` has one.
EXTRA_SETS = ("constraint_train.csv", "constraint_val.csv", "rumors.jsonl", "coaid_titles.jsonl")


@dataclass(frozen=True)
class Item:
    text: str
    explanation: str = ""
    cats: dict[str, float] = field(default_factory=dict)
    split: str = ""
    fold: str = ""

    @property
    def full_text(self) -> str:
        return with_explanation(self.text, self.explanation)


def text_key(text: str) -> str:
    """Names a text in splits and in `extra_labels.csv`, so it must never change."""
    words = re.findall(r"\w+", re.sub(r"https?://\S+|@\w+", " ", text).casefold())
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]


def _cats(category: str, runner_up: str) -> dict[str, float]:
    if category and runner_up and runner_up != category:
        return {category: 1 - RUNNER_UP_SHARE, runner_up: RUNNER_UP_SHARE}
    return {category: 1.0} if category else {}


def _files(folder: Path, pattern: str) -> list[Path]:
    """Any other file is read, so that one in an unknown format is an error and not passed over."""
    paths = (path for path in folder.glob(pattern) if path.is_file() and path.suffix != ".md")
    return sorted(p for p in paths if p.name != "annotations.csv" and not p.name.startswith("."))


class DataFolder:
    """The layout is in docs/data.md. Every file is optional."""

    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise InputError(f"The data folder {path} does not exist.")
        self.path = path
        self._spellings: dict[str, str] = {}

    def _label(self, cell: str) -> str:
        """Labels that differ only in letter case take the first spelling."""
        return self._spellings.setdefault(cell.casefold(), cell)

    def read(self, pattern: str, *, needs_category: bool = False) -> Iterator[Item]:
        for path in _files(self.path, pattern):
            rows = list(read_label_rows(path, COLUMNS))
            if needs_category and rows and not any("category" in row.fields for row in rows):
                raise InputError(
                    f"{path} has no column called category or label. Rename it, or add an empty "
                    "one if the texts are unlabelled."
                )
            for line, fields in rows:
                cells = dict.fromkeys(COLUMNS, "") | fields
                split, fold = cells["split"].lower(), cells["fold"]
                if split and split not in SPLITS:
                    raise InputError(f"{path}, line {line}: split is {split!r}, not in {SPLITS}.")
                if fold and not (fold.isdecimal() and cells["category"]):
                    raise InputError(
                        f"{path}, line {line}: a fold is a whole number, on a row with a category."
                    )
                cats = _cats(self._label(cells["category"]), self._label(cells["runner_up"]))
                yield Item(cells["text"], cells["explanation"], cats, split, fold)

    def unlabelled(self, pattern: str) -> list[Item]:
        """For files whose own labels are not our categories."""
        return [Item(item.text, item.explanation) for item in self.read(pattern)]

    def everyday(self) -> list[Item]:
        items = self.read("fake/ordinary_tweets.txt")
        return [replace(item, cats={OFF_TOPIC: 1.0}) for item in items]

    def extra_labelled(self, labels_file: Path) -> list[Item]:
        columns = {name: (name,) for name in ("key", "category", "runner_up")}
        rows = (row.fields for row in read_rows(labels_file, columns))
        cats = {row["key"]: _cats(row["category"], row["runner_up"]) for row in rows}
        items = (item for name in EXTRA_SETS for item in self.unlabelled(f"fake/{name}"))
        return [
            replace(item, cats=found)
            for item in items
            if (found := cats.pop(text_key(item.text), {}))
        ]


def assign_split(item: Item, kind: str) -> str:
    """A row keeps its own `test` or `dev`; otherwise its text decides, alike in every run."""
    if item.split in ("test", "dev"):
        return item.split
    n_test, n_dev = HELD_OUT_BUCKETS[kind]
    bucket = int(text_key(item.text), 16) % N_BUCKETS
    if bucket < n_test:
        return item.split or "test"
    return "dev" if bucket < n_test + n_dev else "train"
