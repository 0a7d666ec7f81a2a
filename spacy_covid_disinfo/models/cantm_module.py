"""The classification-aware neural topic model of Song et al. (2021), after its encoder."""

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu


class Gaussian(nn.Module):
    """q(z | inputs), with a standard normal prior."""

    def __init__(self, width: int, n_topics: int) -> None:
        super().__init__()
        self.mean = nn.Linear(width, n_topics)
        self.log_std = nn.Linear(width, n_topics)
        nn.init.zeros_(self.log_std.weight)
        nn.init.zeros_(self.log_std.bias)

    def forward(self, inputs: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
        """A sample `(n_docs, n_topics)` and the KL divergence from the prior `(n_docs,)`."""
        mean, log_std = self.mean(inputs), self.log_std(inputs)
        std = log_std.exp()
        divergence = (0.5 * (mean**2 + std**2 - 1) - log_std).sum(dim=-1)
        return mean + std * noise, divergence


class CantmModule(nn.Module):
    def __init__(
        self, width: int, n_labels: int, n_words: int, n_topics: int, merge_width: int
    ) -> None:
        super().__init__()
        self.m1_encoder = Gaussian(width, n_topics)
        self.m1_decoder = nn.Linear(n_topics, n_words)
        self.classifier = nn.Linear(n_topics, n_labels)
        self.class_decoder = nn.Linear(n_labels, n_words)
        self.m2_merge = nn.Linear(width + n_labels, merge_width)
        self.m2_encoder = Gaussian(merge_width, n_topics)
        self.m2_classifier = nn.Linear(n_topics, n_labels)
        self.m2_topics = nn.Linear(n_labels + n_topics, n_topics)
        self.m2_decoder = nn.Linear(n_topics, n_words)
        self.log_unigram = nn.Buffer(torch.zeros(n_words))

    @torch.no_grad()
    def start_from_unigram(self, frequencies: Tensor) -> None:
        """Let the biases hold word frequency, so that the weights hold only what is topical."""
        self.log_unigram.copy_((frequencies / frequencies.sum()).log())
        for decoder in (self.m1_decoder, self.class_decoder, self.m2_decoder):
            decoder.bias.copy_(self.log_unigram)
            decoder.weight.mul_(0.1)

    def keep_topics_positive(self) -> None:
        """A topic that can only add words holds one theme; signed ones blend several."""
        for decoder in (self.m1_decoder, self.m2_decoder):
            decoder.weight.data.clamp_(min=0)

    def forward(self, vectors: Tensor, counts: Tensor, noise: Tensor) -> dict[str, Tensor]:
        """Predictions, and each loss term that needs no label, in nats a document.

        vectors: `(n_docs, width)`. counts: `(n_docs, n_words)`.
        noise: `(n_docs, 2, n_topics)`, for M1 and M2; zeros give the means.
        """
        z, m1_divergence = self.m1_encoder(vectors, noise[:, 0])
        log_scores = self.classifier(z).log_softmax(dim=-1)
        scores = log_scores.exp()

        merged = leaky_relu(self.m2_merge(torch.cat([vectors, scores], dim=-1)))
        z_s, m2_divergence = self.m2_encoder(merged, noise[:, 1])
        topics = leaky_relu(self.m2_topics(torch.cat([scores, z_s], dim=-1)))
        log_words = self.m2_decoder(topics).log_softmax(dim=-1)
        return {
            "log_scores": log_scores,
            "topics": topics,
            "log_words": log_words,
            "m1_words": _surprise(self.m1_decoder(z), counts),
            "m1_divergence": m1_divergence,
            "class_words": _surprise(self.class_decoder(scores), counts),
            "m2_words": -(log_words * counts).sum(dim=-1),
            "m2_label": _surprise(self.m2_classifier(z_s), scores),
            "m2_divergence": m2_divergence,
        }


def _surprise(logits: Tensor, observed: Tensor) -> Tensor:
    return -(logits.log_softmax(dim=-1) * observed).sum(dim=-1)
