import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import srsly
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def shipped():
    nlp = spacy.blank("en")
    nlp.add_pipe("cantm")
    return nlp


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A folder with a random two-layer BERT that knows the starter corpus's words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    claims = srsly.read_jsonl(ROOT / "assets/starter/category/claims.jsonl")
    words = {word.strip(".,") for row in claims for word in row["claim"].lower().split()}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    folder = tmp_path_factory.mktemp("tiny_bert")
    vocab = {piece: index for index, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocab, model_max_length=512).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


@pytest.fixture(scope="session")
def copy_checkout(tmp_path_factory):
    def copy():
        target = tmp_path_factory.mktemp("checkout") / "project"
        generated = shutil.ignore_patterns(".*", "work", "build", "*.egg-info", "__pycache__")
        return shutil.copytree(ROOT, target, ignore=generated)

    return copy


@pytest.fixture(scope="session")
def base_install(copy_checkout, tmp_path_factory):
    """Runs a program of a fresh environment that holds the built wheel and no extra."""
    folder = tmp_path_factory.mktemp("base_install")
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", folder, copy_checkout()]
    subprocess.run(build, check=True, capture_output=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)

    def run(program, *arguments):
        command = [folder / "venv" / "bin" / program, *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("pip", "install", "--no-compile", *folder.glob("*.whl"))
    return run
