"""The CANTM paper's set-up and its baselines, on the people's five folds alone.

    python benchmarks/paper_setup.py work/corpus work/paper

Only BERT's last layer trains, and only its [CLS] output is read. So the frozen
layers run once, and the last layer is computed for that one position, which
makes an epoch take a second or two instead of half a minute.
"""

import argparse
from pathlib import Path

import numpy
import srsly
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from spacy.util import load_config
from thinc.api import fix_random_seed
from topic_baselines import score_lda
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from spacy_covid_disinfo.models.cantm_head import M1_BOUND, M2_BOUND, UNSUPERVISED_TERMS
from spacy_covid_disinfo.models.cantm_module import CantmModule
from spacy_covid_disinfo.text.bag_of_words import choose_vocabulary, count_words, word_ids
from spacy_covid_disinfo.text.cleaning import clean_text
from spacy_covid_disinfo.training.cross_validation import summarize
from spacy_covid_disinfo.training.encoded import part_names, read_docs
from spacy_covid_disinfo.training.metrics import category_metrics, npmi, perplexity
from spacy_covid_disinfo.training.targets import targets_of

CONFIG = load_config(Path(__file__).parents[1] / "configs" / "paper.cfg", interpolate=True)
MODEL = CONFIG["components"]["cantm"]["model"]
BATCH_SIZE = CONFIG["training"]["batcher"]["size"]
PATIENCE_EPOCHS = 3
# NVDM has no classification loss to stop on, and its training loss falls long after it overfits.
NVDM_EPOCHS = 20
NVDM_WIDTH = 500


class LastLayerAtCls(nn.Module):
    """With one query, the key and value projections move from every token onto the query."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = type(layer)(layer.attention.self.config)
        self.layer.load_state_dict(layer.state_dict())

    def forward(self, sequences: list[Tensor]) -> Tensor:
        attention = self.layer.attention.self
        n_heads, head_width = attention.num_attention_heads, attention.attention_head_size
        first = torch.stack([states[0] for states in sequences])
        queries = attention.query(first).view(-1, n_heads, head_width) / head_width**0.5
        keys, values = (
            part.weight.view(n_heads, head_width, -1) for part in (attention.key, attention.value)
        )
        probes = torch.einsum("bhd,hdw->bhw", queries, keys)
        weights = [
            attention.dropout((probe @ states.T).softmax(dim=-1))
            for probe, states in zip(probes, sequences, strict=True)
        ]
        mixed = torch.stack([w @ states for w, states in zip(weights, sequences, strict=True)])
        context = torch.einsum("bhw,hdw->bhd", mixed, values).flatten(1) + attention.value.bias
        return self.layer.feed_forward_chunk(self.layer.attention.output(context, first))


@torch.no_grad()
def frozen_states(texts: list[str]) -> tuple[nn.Module, dict[str, Tensor]]:
    encoder = MODEL["encoder"]
    tokenizer = AutoTokenizer.from_pretrained(encoder["name"])
    bert = AutoModel.from_pretrained(encoder["name"]).eval()
    last = bert.encoder.layer[-1]
    bert.encoder.layer = bert.encoder.layer[:-1]
    states = {}
    texts = sorted(texts, key=len)
    for start in range(0, len(texts), 8):
        batch = texts[start : start + 8]
        inputs = tokenizer(
            list(map(clean_text, batch)),
            truncation=True,
            max_length=encoder["window"],
            padding=True,
            return_tensors="pt",
        )
        outputs = bert(**inputs).last_hidden_state
        for text, row, mask in zip(batch, outputs, inputs["attention_mask"], strict=True):
            states[text] = row[: mask.sum()].clone()
    example = states[texts[0]]
    shortcut = LastLayerAtCls(last).eval()([example])[0]
    torch.testing.assert_close(shortcut, last(example[None])[0, 0], atol=1e-4, rtol=1e-4)
    return last, states


class Split:
    def __init__(self, path: Path, labels: list[str], vocabulary: dict[str, int] | None) -> None:
        docs = read_docs(path)
        self.texts = [doc.text for doc in docs]
        self.vocabulary = vocabulary or choose_vocabulary(
            self.texts, MODEL["n_words"], MODEL["drop_filler"]
        )
        bags = [word_ids(text, self.vocabulary) for text in self.texts]
        self.counts = count_words(bags, len(self.vocabulary))
        self.gold = targets_of([doc.cats for doc in docs], labels).argmax(axis=1)


class Network(nn.Module):
    """`cantm`; `bert`, a classifier; `nvdm_bert` and `nvdm`, M1 alone on BERT and on counts."""

    def __init__(
        self, kind: str, last: nn.Module, states: dict[str, Tensor], train: Split, n_labels: int
    ) -> None:
        super().__init__()
        self.kind, self.states = kind, states
        n_words, n_topics = len(train.vocabulary), MODEL["n_topics"]
        if kind == "nvdm":
            self.encoder, width = (
                nn.Sequential(nn.Linear(n_words, NVDM_WIDTH), nn.Tanh()),
                NVDM_WIDTH,
            )
        else:
            self.encoder, width = LastLayerAtCls(last), last.output.dense.out_features
        if kind == "bert":
            self.head = nn.Sequential(
                nn.Linear(width, n_topics), nn.LeakyReLU(), nn.Linear(n_topics, n_labels)
            )
        else:
            merge_width = MODEL["merge_width"] if kind == "cantm" else 1
            self.head = CantmModule(width, n_labels, n_words, n_topics, merge_width)
            self.head.start_from_unigram(torch.tensor(train.counts.sum(axis=0)))

    def forward(self, data: Split, rows: numpy.ndarray, n_samples: int) -> dict[str, Tensor]:
        """Each output's mean over `n_samples` draws; with none, the latent means are used."""
        counts = torch.tensor(data.counts[rows])
        sequences = [self.states[data.texts[row]] for row in rows]
        vectors = self.encoder(counts if self.kind == "nvdm" else sequences)
        if self.kind == "bert":
            return {"log_scores": self.head(vectors).log_softmax(dim=-1)}
        n_copies = max(n_samples, 1)
        noise = torch.randn(len(rows) * n_copies, 2, MODEL["n_topics"]) * bool(n_samples)
        outputs = self.head(vectors.repeat(n_copies, 1), counts.repeat(n_copies, 1), noise)
        return {name: out.unflatten(0, (n_copies, -1)).mean(dim=0) for name, out in outputs.items()}


def train_network(network: Network, train: Split) -> int:
    learn_rate = CONFIG["training"]["optimizer"]["learn_rate"]
    optimizer = torch.optim.Adam(network.parameters(), learn_rate, fused=True)
    classifies = network.kind in ("cantm", "bert")
    terms = {"cantm": UNSUPERVISED_TERMS, "bert": ()}.get(network.kind, M1_BOUND)
    n_samples = MODEL["n_samples"] if classifies else 1
    history: list[float] = []
    for _ in range(CONFIG["training"]["max_epochs"] if classifies else NVDM_EPOCHS):
        history.append(0.0)
        order = numpy.random.permutation(len(train.texts))
        for rows in numpy.split(order, range(BATCH_SIZE, len(order), BATCH_SIZE)):
            outputs = network(train, rows, n_samples)
            entropy = nn.functional.nll_loss(outputs["log_scores"], torch.tensor(train.gold[rows]))
            weight = MODEL["classification_weight"] if classifies else 0
            (weight * entropy + sum(outputs[term].mean() for term in terms)).backward()
            optimizer.step()
            optimizer.zero_grad()
            history[-1] += entropy.item() * len(rows)
        if classifies and len(history) - 1 - numpy.argmin(history) >= PATIENCE_EPOCHS:
            break
    return len(history)


@torch.no_grad()
def score_network(
    network: Network, test: Split, all_counts: numpy.ndarray, labels: list[str]
) -> dict:
    network.eval()
    rows = numpy.arange(len(test.texts))
    results = {}
    if network.kind in ("cantm", "bert"):
        scores = network(test, rows, 0)["log_scores"].exp().numpy()
        results |= category_metrics(test.gold, scores, labels)
    if network.kind != "bert":
        outputs = network(test, rows, MODEL["n_samples"])
        is_cantm = network.kind == "cantm"
        for name, terms in ("perplexity", M2_BOUND if is_cantm else M1_BOUND), ("m1", M1_BOUND):
            results[name] = perplexity(sum(outputs[t].sum().item() for t in terms), test.counts)
        decoder = network.head.m2_decoder if is_cantm else network.head.m1_decoder
        results["topic_npmi"] = npmi(decoder.weight.T.topk(10).indices.numpy(), all_counts)
    return results


def score_tfidf(train: Split, test: Split, labels: list[str]) -> dict:
    model = make_pipeline(
        TfidfVectorizer(sublinear_tf=True, stop_words="english"),
        LogisticRegression(C=10, class_weight="balanced", max_iter=1000),
    )
    scores = model.fit(train.texts, train.gold).predict_proba(test.texts)
    return category_metrics(test.gold, scores, labels)


def main(corpus: Path, output: Path) -> None:
    tests = [corpus / f"{name}.spacy" for name in part_names(corpus, "folds/*/test")]
    docs = [doc for path in tests for doc in read_docs(path)]
    labels = sorted(docs[0].cats)
    last, states = frozen_states([doc.text for doc in docs])
    output.mkdir(parents=True, exist_ok=True)
    for kind in ("cantm", "bert", "nvdm", "nvdm_bert", "lda", "tfidf", "unigram"):
        folds = []
        for path in tests:
            fix_random_seed(0)
            train = Split(path.with_name("train.spacy"), labels, None)
            test = Split(path, labels, train.vocabulary)
            all_counts = numpy.concatenate([train.counts, test.counts])
            if kind == "tfidf":
                folds.append(score_tfidf(train, test, labels))
            elif kind == "lda":
                folds.append(score_lda(train.counts, test.counts, all_counts, MODEL["n_topics"]))
            elif kind == "unigram":
                log_unigram = numpy.log(train.counts.sum(axis=0) / train.counts.sum())
                nats = -float((test.counts @ log_unigram).sum())
                folds.append({"perplexity": perplexity(nats, test.counts)})
            else:
                network = Network(kind, last, states, train, len(labels))
                epochs = {"epochs": float(train_network(network, train))}
                folds.append(epochs | score_network(network, test, all_counts, labels))
        summary = summarize(folds)
        srsly.write_json(output / f"{kind}.json", summary)
        figures = (f"{k} {v:.4g} ({summary['std'][k]:.3g})" for k, v in summary["mean"].items())
        print(f"{kind}: {', '.join(figures)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)
    main(**vars(parser.parse_args()))
