"""A small fully connected network, trained by back-propagation and kept as plain numbers."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from esbench.quality.vectors import Floats

# Weight decay, from a close fit to nearly a constant.
_PENALTIES = (0.1, 3.0, 100.0)
_ITERATIONS = 200
_MOST_ROWS = 20_000


@dataclass(frozen=True)
class Network:
    """Inputs are held to the range seen in training and standardised. One that is NaN is flagged as unknown.

    `inputs` has four rows: each input's least value, greatest value, mean and standard deviation.
    """

    inputs: Floats
    weights: Sequence[Floats]
    biases: Sequence[Floats]

    def predict(self, rows: Floats) -> Floats:
        values = _standardised(rows, self.inputs)
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            values = np.tanh(values @ weights + biases)
        output: Floats = (values @ self.weights[-1] + self.biases[-1])[:, 0]
        return output

    def to_record(self) -> dict[str, Any]:
        return {
            "inputs": self.inputs.tolist(),
            "weights": [layer.tolist() for layer in self.weights],
            "biases": [layer.tolist() for layer in self.biases],
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        weights, biases = ([np.array(layer, dtype=float) for layer in record[name]] for name in ("weights", "biases"))
        return cls(np.array(record["inputs"], dtype=float), weights, biases)


def train_network(rows: Floats, targets: Floats, groups: Sequence[int], hidden: Sequence[int], seed: int) -> Network:
    """Fit `targets`, with the weight decay that does best on a quarter of the `groups`.

    The rows of a group share one target, so they are held out together: apart, they would reward learning by heart.
    """
    generator = np.random.default_rng(seed)
    taken = generator.permutation(len(rows))[:_MOST_ROWS]
    rows, targets, group_of = rows[taken], targets[taken], np.array(groups)[taken]
    held = np.isin(group_of, generator.permutation(np.unique(group_of))[3::4])

    def error(penalty: float) -> float:
        trial = _fit(rows[~held], targets[~held], hidden, penalty, seed)
        return float(np.abs(trial.predict(rows[held]) - targets[held]).mean())

    return _fit(rows, targets, hidden, min(_PENALTIES, key=error) if held.any() else _PENALTIES[1], seed)


def _fit(rows: Floats, targets: Floats, hidden: Sequence[int], penalty: float, seed: int) -> Network:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    known = np.where(np.isnan(rows).all(axis=0), 0, rows)
    inputs = np.array([summary(known, axis=0) for summary in (np.nanmin, np.nanmax, np.nanmean, np.nanstd)])
    inputs[3, inputs[0] == inputs[1]] = 1
    mean, spread = targets.mean(), targets.std() or 1.0
    model = MLPRegressor(
        hidden_layer_sizes=hidden,
        activation="tanh",
        solver="lbfgs",
        alpha=penalty,
        max_iter=_ITERATIONS,
        random_state=seed,
    )
    values = _standardised(rows, inputs)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(values, (targets - mean) / spread)
    # An input that never varied taught nothing, and its weights are still the random ones that they began as.
    constant = np.ptp(values, axis=0) == 0
    model.intercepts_[0] += values[0, constant] @ model.coefs_[0][constant]
    model.coefs_[0][constant] = 0
    weights = [*model.coefs_[:-1], model.coefs_[-1] * spread]
    return Network(inputs, weights, [*model.intercepts_[:-1], model.intercepts_[-1] * spread + mean])


def _standardised(rows: Floats, inputs: Floats) -> Floats:
    least, greatest, mean, spread = inputs
    return np.hstack([np.nan_to_num((np.clip(rows, least, greatest) - mean) / spread), np.isnan(rows)])
