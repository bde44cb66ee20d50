"""Word vectors from a pretrained encoder, in the setting of Vulić et al. (2020) and Syn2Vec."""

from collections.abc import Mapping, Sequence
from itertools import batched, groupby

import numpy as np

from colexis import progress
from colexis.embed.baselines.contexts import Context
from colexis.embed.baselines.static import WordVectors
from colexis.errors import ColexisError, InputError

#: Table 4 of the paper.
PAPER_ENCODERS = {
    "ara": "asafaya/bert-base-arabic",
    "eng": "google-bert/bert-base-uncased",
    "spa": "dccuchile/bert-base-spanish-wwm-uncased",
    "fin": "TurkuNLP/bert-base-finnish-uncased-v1",
    "fra": "flaubert/flaubert_base_cased",
    "heb": "onlplab/alephbert-base",
    "pol": "dkleczek/bert-base-polish-uncased-v1",
    "rus": "DeepPavlov/rubert-base-cased",
    "cmn": "google-bert/bert-base-chinese",
}
MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"
#: The embedding layer and the layers up to this one are averaged.
LAST_LAYER = 8

#: The token limit for the word, and for the text on each side of it.
_MAX_SEGMENT_TOKENS = 40
_BATCH_SIZE = 64


class EncoderError(InputError):
    """An encoder could not be loaded."""


class BertEncoder:
    """A Hugging Face encoder. `name` is a repository on the hub or a local directory."""

    def __init__(self, name: str) -> None:
        try:
            import torch  # noqa: F401
            import transformers
        except ImportError as error:
            raise ColexisError("BERT needs an extra: pip install 'colexis[bert]'.") from error
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            options = {"trust_remote_code": False}
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
            config = transformers.AutoConfig.from_pretrained(name, **options)
            if config.is_encoder_decoder:
                raise ValueError("it has a decoder")
            # Skip the upper layers, but keep one extra: some models normalize their last layer.
            config.num_hidden_layers = min(config.num_hidden_layers, LAST_LAYER + 1)
            self._model = transformers.AutoModel.from_pretrained(
                name, config=config, use_safetensors=True, **options
            )
        except (OSError, ValueError, ImportError, AttributeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise EncoderError(
                f"The encoder {name} could not be loaded ({cause}). Pass the name or directory "
                "of a Hugging Face encoder with safetensors weights."
            ) from error
        probe = self._tokenizer("a", return_special_tokens_mask=True)
        content_indices = np.flatnonzero(np.logical_not(probe["special_tokens_mask"]))
        self._prefix_ids = probe["input_ids"][: content_indices[0]]
        self._suffix_ids = probe["input_ids"][content_indices[-1] + 1 :]

    def encode(
        self, words: Sequence[str], contexts: Mapping[str, Sequence[Context]] | None = None
    ) -> WordVectors:
        """Return each word's mean over its subwords, the lower layers and its contexts.

        A word without `contexts` is encoded alone. A word of only unknown tokens is omitted.
        """
        occurrences = [
            (word, *self._tokenize_context(context))
            for word in dict.fromkeys(words)
            for context in (contexts or {}).get(word) or [Context("", word, "")]
        ]
        unknown = {self._tokenizer.unk_token_id}
        occurrences = [(w, ids, span) for w, ids, span in occurrences if set(ids[span]) - unknown]
        occurrences.sort(key=lambda item: len(item[1]))
        by_word: dict[str, list[np.ndarray]] = {}
        with progress.track_task("Encoding words", len(occurrences)) as advance:
            # Batches of one length need no padding.
            for _, group in groupby(occurrences, key=lambda item: len(item[1])):
                for batch in batched(group, _BATCH_SIZE, strict=False):
                    states = self._compute_hidden_states([ids for _, ids, _ in batch])
                    for (word, _, span), state in zip(batch, states, strict=True):
                        by_word.setdefault(word, []).append(state[span].mean(axis=0))
                    advance(len(batch))
        matrix = np.array([np.mean(vectors, axis=0) for vectors in by_word.values()], np.float32)
        return WordVectors(list(by_word), matrix.reshape(-1, self._model.config.hidden_size))

    def _tokenize_context(self, context: Context) -> tuple[list[int], slice]:
        """Return the token IDs of `context`, and the slice that its word occupies."""
        # Byte-level tokenizers count the space before a word as a part of it.
        left = context.before.rstrip()
        before, word, after = (
            self._tokenizer.encode(text, add_special_tokens=False)
            for text in (left, context.before[len(left) :] + context.word, context.after)
        )
        before, word = self._prefix_ids + before[-_MAX_SEGMENT_TOKENS:], word[:_MAX_SEGMENT_TOKENS]
        ids = before + word + after[:_MAX_SEGMENT_TOKENS] + self._suffix_ids
        return ids, slice(len(before), len(before) + len(word))

    def _compute_hidden_states(self, batch: list[list[int]]) -> np.ndarray:
        import torch

        with torch.inference_mode():
            layers = self._model(torch.tensor(batch), output_hidden_states=True).hidden_states
            return torch.stack(layers[: LAST_LAYER + 1]).mean(dim=0).float().numpy()
