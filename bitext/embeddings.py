"""Multilingual sentence embeddings, from the optional `neural` extra."""

from collections.abc import Callable, Sequence

import numpy as np

from bitext.errors import TwinmineError
from bitext.progress import progress
from bitext.ragged import Floats
from bitext.vocabulary import number_distinct

# Texts to float32 rows of unit length.
Encoder = Callable[[Sequence[str]], Floats]

DEFAULT_MODEL = "sentence-transformers/LaBSE"
_TEXTS_PER_STEP = 256


def load_encoder(model: str = DEFAULT_MODEL) -> Encoder:
    """A sentence-transformers model, by its name on the Hugging Face hub or from a folder."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise TwinmineError(
            "Embeddings need the neural extra: pip install 'twinmine[neural]'."
        ) from error
    try:
        transformer = SentenceTransformer(model)
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise TwinmineError(f"Cannot load the embedding model {model}: {reason}") from error

    def embed(texts: list[str]) -> Floats:
        rows = transformer.encode(texts, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(rows, np.float32)

    def encode(texts: Sequence[str]) -> Floats:
        numbers, distinct = number_distinct(texts)
        # Texts of like length share a batch, so that little work goes into padding.
        order = np.argsort([len(text) for text in distinct], kind="stable")
        rows = np.empty((len(distinct), embed([""]).shape[1]), np.float32)
        with progress("Embedding", len(distinct)) as advance:
            for start in range(0, len(order), _TEXTS_PER_STEP):
                step = order[start : start + _TEXTS_PER_STEP]
                rows[step] = embed([distinct[number] for number in step])
                advance(len(step))
        return rows[numbers]

    return encode
