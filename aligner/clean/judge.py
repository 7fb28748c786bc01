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

_ROUNDS = 4
_STIFFNESS = 10.0
# Real faults differ from made-up ones. If doubtful pairs counted in full as good examples, the
# classifier would learn that difference, and take real faults for good.
_WARINESS = 3
_RESCALINGS = 3
# Free translations look like mild faults, and the mixture counts them as such.
_LENIENCY = 5.0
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

    def trained(self, real: Floats, spoiled: Sequence[tuple[Floats, Ints]]) -> Self:
        """`spoiled` gives each fault's examples, and the row of `real` that each came from."""
        judge = self.with_shares(real)
        for _ in range(_ROUNDS):
            trust = judge.posteriors(real)[:, 0] ** _WARINESS
            classifiers = [
                _fitted(prior, start, real, trust, *made)
                for prior, start, made in zip(
                    self.classifiers, judge.classifiers, spoiled, strict=True
                )
            ]
            judge = type(self)(classifiers, judge.shares).with_shares(real)
        # With every pair counted in full, only the scale and offset of the odds are fitted again.
        unchanged = LinearClassifier(np.ones(1))
        for _ in range(_RESCALINGS):
            trust, classifiers = judge.posteriors(real)[:, 0], []
            for own, (features, parents) in zip(judge.classifiers, spoiled, strict=True):
                odds, made = own.log_odds(real)[:, None], own.log_odds(features)[:, None]
                fix = _fitted(unchanged, unchanged, odds, trust, made, parents)
                scale = float(fix.weights[0])
                classifiers.append(
                    LinearClassifier(scale * own.weights, scale * own.bias + fix.bias)
                )
            judge = type(self)(classifiers, judge.shares).with_shares(real)
        return type(self)(judge.classifiers, _normalised(judge.shares * self._lenient(len(real))))

    def posteriors(self, features: Floats) -> Floats:
        """For each pair, the probability that it is good, and then that it has each fault."""
        return _normalised(self._likelihoods(features) * self.shares)

    def _lenient(self, pair_count: int) -> Floats:
        """Factors for the shares. A few pairs say little of those, so there is little to undo."""
        learned = pair_count / (pair_count + _USUAL_SHARE_WEIGHT)
        return np.array([_LENIENCY**learned, *[1.0] * len(self.classifiers)])

    def _likelihoods(self, features: Floats) -> Floats:
        columns = [np.zeros(len(features)), *(c.log_odds(features) for c in self.classifiers)]
        return np.exp(np.minimum(np.column_stack(columns), _MOST_LOG_ODDS))

    def with_shares(self, features: Floats) -> Self:
        likelihoods, shares = self._likelihoods(features), self.shares
        usual = _USUAL_SHARE_WEIGHT * _usual_shares(len(self.classifiers))
        for _ in range(10):
            shares = _normalised(_normalised(likelihoods * shares).sum(axis=0) + usual)
        return type(self)(self.classifiers, shares)


def _fitted(
    prior: LinearClassifier,
    start: LinearClassifier,
    real: Floats,
    trust: Floats,
    made: Floats,
    parents: Ints,
) -> LinearClassifier:
    # The two classes weigh the same, so that the log odds are a likelihood ratio.
    balance = trust[parents].sum() / (trust.sum() + 1e-9)
    weights = np.concatenate([trust * balance, trust[parents]])
    labels = np.arange(len(weights)) >= len(real)
    return prior.fitted(np.vstack([real, made]), labels, weights, stiffness=_STIFFNESS, start=start)


def as_matrix(features: Features) -> Floats:
    return np.column_stack(list(features.values()))


def _usual_shares(fault_count: int) -> Floats:
    return np.array([1 - fault_count * _USUAL_SHARE, *[_USUAL_SHARE] * fault_count])


def _normalised(values: Floats) -> Floats:
    return np.asarray(values / values.sum(axis=-1, keepdims=True))
