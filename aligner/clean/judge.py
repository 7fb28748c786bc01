"""The classifier that trains itself: the corpus against spoiled copies of its own pairs.

After Sánchez-Cartagena et al. (2018), "Prompsit's submission to WMT 2018 parallel corpus filtering
shared task", which needs a clean corpus to start from. Here the corpus is taken as a mixture of
good pairs and of each fault. EM estimates the mixture, and a pair counts as a good example only as
far as it is believed to be good.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from aligner.clean.faults import Fault
from aligner.clean.features import Features
from bitext.classifier import LinearClassifier
from bitext.ragged import Floats, Ints
import os

E = lambda k, v: float(os.environ.get(k, v))
_ROUNDS = int(E("R", 4))
_STIFFNESS = E("ST", 10.0)
_USUAL_SHARE = 0.01  # of each fault, before the corpus has shown its own
_USUAL_SHARE_WEIGHT = 50  # in pairs
_MOST_LOG_ODDS = 30


@dataclass(frozen=True)
class Judge:
    classifiers: Sequence[LinearClassifier]  # log p(features | fault) / p(features | good)
    shares: Floats  # of good pairs, and then of each fault

    @classmethod
    def untrained(cls, faults: Sequence[Fault], names: Sequence[str]) -> Self:
        classifiers = [
            LinearClassifier(np.array([f.signs.get(name, 0.0) for name in names]), f.signs["bias"])
            for f in faults
        ]
        return cls(classifiers, _usual_shares(len(faults)))

    def trained(self, real: Floats, spoiled: Sequence[tuple[Floats, Ints] | None]) -> Self:
        """`spoiled` gives each fault's examples, and the row of `real` that each came from."""
        judge = self.with_shares(real)
        for _ in range(_ROUNDS):
            trust = judge.posteriors(real)[:, 0] ** E("SH", 2)
            classifiers = []
            for prior, start, made in zip(
                self.classifiers, judge.classifiers, spoiled, strict=True
            ):
                if made is None or not len(made[1]):
                    classifiers.append(prior)
                    continue
                features, parents = made
                # The two classes weigh the same, so that the log odds are a likelihood ratio.
                balance = trust[parents].sum() / (trust.sum() + 1e-9)
                weights = np.concatenate([trust * balance, trust[parents]])
                labels = np.arange(len(weights)) >= len(real)
                examples = np.vstack([real, features])
                classifiers.append(
                    prior.fitted(examples, labels, weights, stiffness=_STIFFNESS, start=start)
                )
            judge = type(self)(classifiers, judge.shares).with_shares(real)
        return judge

    def posteriors(self, features: Floats) -> Floats:
        """For each pair, the probability that it is good, and then that it has each fault."""
        return _normalised(self._likelihoods(features) * self.shares)

    def _likelihoods(self, features: Floats) -> Floats:
        columns = [np.zeros(len(features)), *(c.log_odds(features) for c in self.classifiers)]
        return np.exp(np.minimum(np.column_stack(columns), _MOST_LOG_ODDS))

    def with_shares(self, features: Floats) -> Self:
        likelihoods, shares = self._likelihoods(features), self.shares
        usual = _USUAL_SHARE_WEIGHT * _usual_shares(len(self.classifiers))
        for _ in range(10):
            shares = _normalised(_normalised(likelihoods * shares).sum(axis=0) + usual)
        return type(self)(self.classifiers, shares)


def as_matrix(features: Features) -> Floats:
    return np.column_stack(list(features.values()))


def _usual_shares(fault_count: int) -> Floats:
    return np.array([1 - fault_count * _USUAL_SHARE, *[_USUAL_SHARE] * fault_count])


def _normalised(values: Floats) -> Floats:
    return values / values.sum(axis=-1, keepdims=True)
