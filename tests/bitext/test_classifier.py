import numpy as np
from scipy.optimize import minimize

from bitext.classifier import LinearClassifier


def test_it_finds_the_minimum_that_a_general_optimiser_finds():
    random = np.random.default_rng(0)
    features, weights = random.normal(size=(300, 3)), random.random(300)
    labels = features @ [2, -1, 0] + 0.5 > random.logistic(size=300)
    prior = np.array([0.0, 1.0, 0.0, -1.0])

    def loss(point):
        odds = features @ point[:3] + point[3]
        return weights @ (np.logaddexp(0, odds) - labels * odds) + ((point - prior) ** 2).sum()

    fitted = LinearClassifier(prior[:3], prior[3]).fitted(features, labels, weights, stiffness=2)
    assert np.allclose([*fitted.weights, fitted.bias], minimize(loss, prior).x, atol=0.02)


def test_no_examples_leave_it_as_it_was():
    fitted = LinearClassifier(np.ones(2), 3.0).fitted(np.empty((0, 2)), np.empty(0, bool))
    assert (*fitted.weights, fitted.bias) == (1, 1, 3)


def test_separable_examples_from_a_bad_start():
    features, labels = np.array([[-50.0], [50.0]]), np.array([False, True])
    fitted = LinearClassifier(np.array([-5.0])).fitted(features, labels, stiffness=0.01)
    assert fitted.probabilities(features).round().tolist() == [0, 1]
