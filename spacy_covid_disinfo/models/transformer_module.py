"""A Hugging Face transformer that gives one vector a sequence."""

from typing import Any

from torch import Tensor, float32, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer


class PooledTransformer(nn.Module):
    def __init__(self, transformer: Any, pooling: str) -> None:
        super().__init__()
        self.transformer = transformer
        self.pooling = pooling

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> dict[str, Tensor]:
        """`(n_sequences, n_pieces)` to `(n_sequences, width)`; without padding, no mask."""
        states = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state
        if self.pooling == "cls":
            return {"pooled": states[:, 0]}
        if mask is None:
            return {"pooled": states.mean(dim=1)}
        return {"pooled": (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)}


def download(
    name: str, pooling: str, overrides: dict[str, Any]
) -> tuple[PooledTransformer, dict[str, Any]]:
    """A model from a hub or a folder, and the settings from which `rebuild` makes it offline."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    transformer = AutoModel.from_pretrained(name, dtype=float32, **overrides)
    cfg = {
        "transformer": transformer.config.to_dict() | {"_name_or_path": ""},
        "tokenizer": tokenizer.backend_tokenizer.to_str(),
        "max_wordpieces": min(tokenizer.model_max_length, 2**16),
        "pad_id": tokenizer.pad_token_id or 0,
        "pooling": pooling,
    }
    return PooledTransformer(transformer, pooling), cfg


def rebuild(cfg: dict[str, Any]) -> PooledTransformer:
    config = AutoConfig.for_model(**cfg["transformer"])
    return PooledTransformer(AutoModel.from_config(config), cfg["pooling"])


def train_top_layers(transformer: Any, n_layers: int | None) -> None:
    """Freeze the embeddings and all but the last `n_layers` layers; with None, nothing."""
    transformer.requires_grad_(n_layers is None)
    if n_layers is None:
        return
    depth = transformer.config.num_hidden_layers
    if not 0 <= n_layers <= depth:
        raise ValueError(f"trainable_layers must be null or from 0 to {depth}, not {n_layers}.")
    layers = next(
        part
        for part in transformer.modules()
        if isinstance(part, nn.ModuleList) and len(part) == depth
    )
    layers[depth - n_layers :].requires_grad_(True)
