"""The steps of `project.yml` that spaCy has no command for."""

import shutil
from pathlib import Path
from typing import Any

import spacy
import srsly
import typer
from spacy.training import Corpus

from ..cli.errors import clear_errors
from ..pretrained import SHIPPED
from .cross_validation import cross_validate
from .encoded import corpus_labels, encode_corpus, fold_names, load_encoded, part_names
from .exporting import export_pipeline, load_with_cantm
from .head_fitting import fit_on_parts

HEADLINES = ("cats_accuracy", "cats_macro_f", "perplexity", "perplexity_unigram", "topic_npmi")

app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)


@app.command("convert")
def convert_data(data: Path, assets: Path, corpus: Path) -> None:
    """Split a data folder into .spacy files, keeping test texts out of training."""
    from .convert import convert

    for name, size in convert(data, assets, corpus).items():
        typer.echo(f"{size:>7,} {name}")


@app.command()
def export(pipeline: Path, output: Path) -> None:
    """Turn a trained pipeline into one that runs on ONNX Runtime."""
    export_pipeline(load_with_cantm(pipeline)[0], output)


@app.command()
def encode(pipeline: Path, corpus: Path, vectors: Path) -> None:
    """Store the encoder's vector for every text that a head is fitted or scored on."""
    encode_corpus(load_with_cantm(pipeline)[1], corpus, vectors)


@app.command()
def fit_head(pipeline: Path, corpus: Path, vectors: Path, output: Path) -> None:
    """Fit the final head, on all folds too, and export the pipeline with it."""
    nlp, cantm = load_with_cantm(pipeline)
    cantm.cfg["labels"] = corpus_labels(corpus)
    parts = load_encoded(corpus, vectors, cantm.labels)
    fit_on_parts(cantm.head, parts, [parts[name] for name in fold_names(parts)])
    export_pipeline(nlp, output)


@app.command("cross-validate")
def cross_validate_head(pipeline: Path, corpus: Path, vectors: Path, output: Path) -> None:
    """Fit a head without each fold in turn, and score it on that fold."""
    _, cantm = load_with_cantm(pipeline)
    results = cross_validate(cantm.head, corpus, vectors)
    if not results:
        typer.echo("No row of the data has a fold, so there is nothing to cross-validate.")
    _write_results(results, {kind: summary["mean"] for kind, summary in results.items()}, output)


@app.command()
def evaluate(pipeline: Path, corpus: Path, output: Path) -> None:
    """Score a pipeline on each test set."""
    nlp = spacy.load(pipeline)
    results = {
        name: nlp.evaluate(list(Corpus(corpus / f"{name}.spacy")(nlp)))
        for name in part_names(corpus, "test/*")
    }
    _write_results(results, results, output)


@app.command()
def ship(pipeline: Path) -> None:
    """Make an exported pipeline the package's default model."""
    _, cantm = load_with_cantm(pipeline)
    target = SHIPPED["accurate"]
    cantm.to_disk(target / cantm.name)
    shutil.copy(pipeline / "config.cfg", target)


def _write_results(results: Any, headlines: dict[str, dict[str, Any]], output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, results)
    for name, scores in headlines.items():
        shown = (f"{key} {scores[key]:.3f}" for key in HEADLINES if scores.get(key) is not None)
        typer.echo(f"{name}: {', '.join(shown)}")


if __name__ == "__main__":
    with clear_errors():
        app()
