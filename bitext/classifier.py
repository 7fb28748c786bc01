"""A linear classifier: logistic regression, fitted by Newton's method."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bitext.ragged import Bools, Floats

_MOST_STEPS = 30
_MOST_HALVINGS = 20
_CLOSE_ENOUGH = 1e-3  # the fall in loss, for each unit of the examples' weight, that ends a fit


def sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * log_odds))


@dataclass(frozen=True)
class LinearClassifier:
    weights: Floats
    bias: float = 0.0

    def log_odds(self, features: Floats) -> Floats:
        return features @ self.weights + self.bias

    def probabilities(self, features: Floats) -> Floats:
        return sigmoid(self.log_odds(features))

    def fitted(
        self,
        features: Floats,
        labels: Bools,
        example_weights: Floats | None = None,
        *,
        stiffness: float = 1.0,
        start: Self | None = None,
    ) -> Self:
        """The classifier that fits the examples best while staying near this one.

        It minimises the weighted log loss plus `stiffness / 2` times the squared distance from
        this classifier, so that few examples move it little. `start` only saves steps.
        """
        design = np.column_stack([features, np.ones(len(features))])
        importance = np.ones(len(design)) if example_weights is None else example_weights
        prior = np.append(self.weights, self.bias)
        signs = np.where(labels, -1.0, 1.0)

        def loss_at(point: Floats) -> float:
            misfit = importance @ np.logaddexp(0, signs * (design @ point))
            return float(misfit + stiffness / 2 * np.sum((point - prior) ** 2))

        point = np.append(start.weights, start.bias) if start else prior
        loss = loss_at(point)
        for _ in range(_MOST_STEPS):
            predicted = sigmoid(design @ point)
            gradient = (importance * (predicted - labels)) @ design + stiffness * (point - prior)
            scaled = design * np.sqrt(importance * predicted * (1 - predicted))[:, None]
            step = np.linalg.solve(scaled.T @ scaled + stiffness * np.eye(len(point)), gradient)
            for _ in range(_MOST_HALVINGS):
                if (lower := loss_at(point - step)) <= loss:
                    break
                step /= 2
            point, fall, loss = point - step, loss - lower, lower
            if fall <= _CLOSE_ENOUGH * importance.sum():
                break
        return type(self)(point[:-1], float(point[-1]))
