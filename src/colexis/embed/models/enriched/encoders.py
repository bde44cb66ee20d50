"""The two pretrained encoders, downloaded from the Hugging Face hub and run without torch.

Neither was trained on human scores of word similarity.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from colexis.embed.models.enriched.transformer import Transformer, read_tensors
from colexis.embed.space import FloatArray, normalize_rows
from colexis.embed.weights import normalize_or_zero
from colexis.errors import ColexisError

_MAX_TOKENS = 96
#: Small batches keep a layer's states in the processor's cache.
_BATCH_TOKENS = 1024


def is_installed() -> bool:
    """Return whether the extra `colexis[encoders]` is installed."""
    return all(map(find_spec, ("huggingface_hub", "onnx", "onnxruntime", "tokenizers")))


class HubModel:
    """A model on the hub, which is downloaded and loaded on first use."""

    repository: ClassVar[str]
    revision: ClassVar[str]

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self._download_file("tokenizer.json")))
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MAX_TOKENS)
        return tokenizer

    def _download_file(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            # With the revision pinned, a file that is cached needs no network.
            return Path(hf_hub_download(self.repository, name, revision=self.revision))
        except Exception as error:
            # The hub client propagates the exceptions of its underlying HTTP library.
            cause = str(error).partition("\n")[0]
            raise ColexisError(
                f"{self.repository} could not be fetched from the Hugging Face hub ({cause}). "
                "Check the network connection, or pass `model='weighted'`."
            ) from error


class GlossEncoder(HubModel):
    """potion-base-8M (30 MB): the sum of English token vectors, with no network to run."""

    repository = "minishlab/potion-base-8M"
    revision = "bf8b056651a2c21b8d2565580b8569da283cab23"

    def __call__(self, texts: Sequence[str]) -> FloatArray:
        """Return a unit vector for each of `texts`, or zeros if it has no tokens."""
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        tokens = [encoding.ids for encoding in encodings]
        embeddings = read_tensors(self._download_file("model.safetensors"))["embeddings"]
        indices = np.fromiter(chain.from_iterable(tokens), np.int64)
        entries = np.ones(len(indices), np.float32), indices, np.cumsum([0, *map(len, tokens)])
        counts = sparse.csr_array(entries, (len(tokens), len(embeddings)))
        return normalize_or_zero(counts @ embeddings)


class WordEncoder(HubModel):
    """LaBSE (1.9 GB), which embeds 109 languages in one space."""

    repository = "sentence-transformers/LaBSE"
    revision = "836121a0533e5664b21c7aacc5d22951f2b8b25b"
    dimensions = 768
    #: Changes whenever the vectors do.
    cache_key = f"{revision}-int8"

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        """Return the number of tokens in each of `texts`."""
        return [len(encoding) for encoding in self._tokenizer.encode_batch_fast(list(texts))]

    def encode_batches(self, texts: Sequence[str]) -> Iterator[tuple[list[int], FloatArray]]:
        """Yield indices into `texts` and their vectors, batched by length to avoid padding."""
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts))]
        by_length = defaultdict(list)
        for index, ids in enumerate(tokens):
            by_length[len(ids)].append(index)
        for length, indices in sorted(by_length.items()):
            batch_size = _BATCH_TOKENS // length
            for start in range(0, len(indices), batch_size):
                batch = indices[start : start + batch_size]
                token_ids = np.array([tokens[index] for index in batch], np.int64)
                yield batch, normalize_rows(self._encode_tokens(token_ids))

    def _encode_tokens(self, tokens: NDArray[np.int64]) -> FloatArray:
        head = self._head
        return np.tanh(self._network(tokens) @ head["linear.weight"].T + head["linear.bias"])

    @cached_property
    def _network(self) -> Transformer:
        return Transformer(read_tensors(self._download_file("model.safetensors")), heads=12)

    @cached_property
    def _head(self) -> dict[str, FloatArray]:
        return read_tensors(self._download_file("2_Dense/model.safetensors"))
