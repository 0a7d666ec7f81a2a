"""How the rule matchers do on the CoronaVirusFacts Alliance sheet.

    python benchmarks/rule_accuracy.py DATA

DATA/analysis holds the sheet, ifcn_alliance_2020-07.csv, and platform_media_model.csv, in which a
language model labelled 250 of its rows. Those were used in development. The model-labelled rows of
assets/platform_media_test.csv were not: keep them so, and do not tune patterns on their errors.
"""

import argparse
import csv
import math
from collections import Counter
from datetime import date, datetime
from pathlib import Path

import spacy
from spacy.tokens import Doc

SHEET = "ifcn_alliance_2020-07.csv"
LABELS = "platform_media_model.csv"
TEST_LABELS = Path(__file__).resolve().parent.parent / "assets" / "platform_media_test.csv"
CLAIM_COLUMN = "What did you fact-check?"
DATE_COLUMN = "When did you see the claim?"
RECORD_COLUMNS = {
    "origin": "Who said/posted it?",
    "rating": "Final rating",
    "explanation": "Explanation",
}
NONE = "(none)"
# Song et al. (2021), PLOS ONE 16(2), Table 6.
TABLE_6_TOTAL = 7609
TABLE_6 = {
    "platforms": {
        "facebook": 4333,
        "twitter": 1198,
        "whatsapp": 1023,
        "instagram": 94,
        "youtube": 279,
        "tiktok": 17,
        "line": 83,
        "tv": 21,
        "news": 464,
        "blog": 91,
        "other_social": 542,
        "other_messaging": 44,
        NONE: 949,
    },
    "media_types": {"video": 1774, "image": 1647, "audio": 144, "text": 3317, NONE: 897},
    "veracity": {
        "false": 6392,
        "partly_false": 330,
        "misleading": 733,
        "no_evidence": 94,
        "other": 63,
    },
}

Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def annotate(sheet: list[Row]) -> list[Doc]:
    nlp = spacy.blank("en")
    for name in ("platform_matcher", "media_type_matcher", "veracity_matcher"):
        nlp.add_pipe(name)
    docs = [nlp.make_doc(row[CLAIM_COLUMN]) for row in sheet]
    for doc, row in zip(docs, sheet, strict=True):
        doc._.record = {key: row[column] for key, column in RECORD_COLUMNS.items()}
    return list(nlp.pipe(docs))


def values_of(doc: Doc, extension: str) -> set[str]:
    value = doc._.get(extension)
    return ({value} if isinstance(value, str) else set(value or ())) or {NONE}


def labelled_values(cell: str) -> set[str]:
    return set(cell.split(",")) - {"other", "unclear"} or {NONE}


def wilson_interval(n_right: int, n_rows: int, z: float = 1.96) -> tuple[float, float]:
    centre = (n_right + z**2 / 2) / (n_rows + z**2)
    radius = z * math.sqrt(n_right * (n_rows - n_right) / n_rows + z**2 / 4) / (n_rows + z**2)
    return centre - radius, centre + radius


def print_exact_match(docs: list[Doc], rows_by_part: dict[str, list[Row]]) -> None:
    print("Exact match with the model's labels (95% interval)")
    for part, rows in rows_by_part.items():
        for extension in ("platforms", "media_types"):
            n_right = sum(
                values_of(docs[int(row["row"])], extension) == labelled_values(row[extension])
                for row in rows
            )
            low, high = wilson_interval(n_right, len(rows))
            share = f"{n_right / len(rows):.1%} ({low:.1%} to {high:.1%})"
            print(f"  {part:13}{extension:13}{n_right:4} of {len(rows)}  {share}")


def is_in_first_half_of_2020(row: Row) -> bool:
    seen = datetime.strptime(row[DATE_COLUMN].strip(), "%m/%d/%Y").date()
    return date(2020, 1, 1) <= seen <= date(2020, 6, 30)


def print_counts(docs: list[Doc]) -> None:
    print(f"\n{'January to June 2020':22}{'ours':>7}{'Table 6':>9}")
    print(f"{'rows':22}{len(docs):7}{TABLE_6_TOTAL:9}")
    for extension, in_paper in TABLE_6.items():
        counts = Counter(value for doc in docs for value in values_of(doc, extension))
        print(extension)
        for value in dict.fromkeys([*in_paper, *counts]):
            print(f"  {value:20}{counts[value]:7}{in_paper.get(value, '-'):>9}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the data folder")
    folder = parser.parse_args().data / "analysis"
    for name in (SHEET, LABELS):
        if not (folder / name).is_file():
            parser.error(f"there is no file {folder / name}; pass the folder above analysis/")
    sheet = read_rows(folder / SHEET)
    docs = annotate(sheet)
    print_exact_match(
        docs, {"test": read_rows(TEST_LABELS), "development": read_rows(folder / LABELS)}
    )
    print_counts(
        [doc for doc, row in zip(docs, sheet, strict=True) if is_in_first_half_of_2020(row)]
    )


if __name__ == "__main__":
    main()
