"""Word vectors of one field: word2vec, trained on its own texts."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from esbench.errors import InputError

Floats = NDArray[np.float64]

DIMENSIONS = 64
# A small field is gone through more often, since word2vec needs about this many steps to set words apart.
_STEPS = 2_000_000
_EPOCHS = (5, 30)


class WordVectors:
    """Vectors of length 1. A word that training never met gets a random one, far from every word but itself."""

    def __init__(self, words: Sequence[str], matrix: NDArray[np.float32]) -> None:
        self.words = list(words)
        self.matrix = matrix
        self._rows = dict(zip(words, matrix, strict=True))

    def of(self, words: Sequence[str]) -> Floats:
        rows = [self._rows[word] if word in self._rows else self._random(word) for word in words]
        vectors = np.array(rows, dtype=np.float64)
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def _random(self, word: str) -> Floats:
        seed = int.from_bytes(hashlib.sha256(word.encode()).digest()[:8])
        return np.random.default_rng(seed).standard_normal(int(self.matrix.shape[1]))


def train_vectors(texts: Sequence[Sequence[str]], seed: int) -> WordVectors:
    """Skip-gram vectors of the words that occur twice. One thread, since more would make the result vary."""
    from gensim.models import Word2Vec

    model = Word2Vec(vector_size=DIMENSIONS, sg=1, window=5, min_count=2, workers=1, seed=seed)
    model.build_vocab(texts)
    if len(model.wv) < 2:
        raise InputError("The patents and papers have too little text to learn from; give titles and abstracts.")
    epochs = int(np.clip(_STEPS // model.corpus_total_words, *_EPOCHS))
    model.train(texts, total_examples=model.corpus_count, epochs=epochs)
    # Raw word2vec vectors all lean one way, which makes every two words look alike.
    centred = model.wv.vectors - model.wv.vectors.mean(axis=0)
    return WordVectors(model.wv.index_to_key, centred / np.linalg.norm(centred, axis=1, keepdims=True))
