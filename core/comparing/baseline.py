"""The simple models to beat: the lesson's, and a tuned one."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from ticketlab.core.comparing.results import Baseline
from ticketlab.core.errors import LabError
from ticketlab.core.inputs import linear
from ticketlab.core.inputs.corpus import count_tickets, team_numbers
from ticketlab.core.inputs.counts import Indices
from ticketlab.core.inputs.features import richest_inputs
from ticketlab.core.inputs.tokens import tokenize
from ticketlab.core.inputs.vocabulary import WEIGHTED_LENGTH
from ticketlab.core.settings import Settings
from ticketlab.core.tickets import Dataset

_STRENGTHS = 0.03, 0.1, 0.3, 1, 3, 10  # scikit-learn's C, for inputs of length 1
Scores = NDArray[np.float64]  # (tickets, teams)


def fit_baselines(dataset: Dataset) -> list[Baseline]:
    with threadpool_limits(1):  # on matrices this small, more threads are slower
        return [fit_baseline(dataset), fit_tuned_baseline(dataset)]


def fit_baseline(dataset: Dataset) -> Baseline:
    """The lesson's: TF-IDF of words, and logistic regression as it comes."""
    vectorizer = TfidfVectorizer(
        sublinear_tf=True,
        min_df=2,
        max_features=linear.MOST_WEIGHTS // len(dataset.teams),
        analyzer=_words,
    )
    try:
        train = vectorizer.fit_transform([ticket.text for ticket in dataset.train])
    except ValueError:
        raise LabError(linear.NOTHING_TO_USE) from None
    valid = vectorizer.transform([ticket.text for ticket in dataset.valid])
    train_teams, teams = (team_numbers(s, dataset.teams) for s in (dataset.train, dataset.valid))
    model = LogisticRegression(max_iter=1000).fit(train, train_teams)
    return _scored("TF-IDF baseline", model.predict_log_proba(valid), teams)


def fit_tuned_baseline(dataset: Dataset) -> Baseline:
    """A linear SVM on words, pairs and pieces, with the strength that validation likes best."""
    corpus = count_tickets(
        dataset.train,
        (),
        (),
        dataset.valid,
        dataset.teams,
        dataset.token_limit,
        max_vocabulary=min(Settings.max_vocabulary, linear.MOST_WEIGHTS // len(dataset.teams)),
        inputs=richest_inputs(ticket.text for ticket in dataset.train),
        weighting="tfidf",
    )
    train, valid = (
        linear.as_matrix(each.counts, len(corpus.vocabulary))
        for each in (corpus.train, corpus.valid)
    )
    tried: dict[int, Baseline] = {}
    to_try = [_STRENGTHS.index(0.3), _STRENGTHS.index(1)]
    while to_try:  # go on in the direction that helps, until it no longer does
        for place in to_try:
            strength = _STRENGTHS[place] / WEIGHTED_LENGTH**2
            svm = linear.fit_svm(train, corpus.train.teams, strength)
            log_p = _as_log_probabilities(linear.svm_scores(svm, valid), corpus.valid.teams)
            tried[place] = _scored("tuned baseline", log_p, corpus.valid.teams)
        best = min(tried, key=lambda place: (tried[place].wrong, tried[place].valid_loss))
        to_try = [n for n in (best - 1, best + 1) if 0 <= n < len(_STRENGTHS) and n not in tried]
    return tried[best]


def _as_log_probabilities(scores: Scores, teams: Indices) -> Scores:
    """An SVM gives no probabilities, so scale its scores by the factor with the lowest loss."""

    def scaled(factor: float) -> Scores:
        return np.asarray(log_softmax(factor * scores, axis=1))

    found = minimize_scalar(lambda factor: _loss(scaled(factor), teams), bounds=(0.1, 20))
    return scaled(found.x)


def _loss(log_p: Scores, teams: Indices) -> float:
    return -float(log_p[np.arange(len(teams)), teams].mean())


def _scored(name: str, log_p: Scores, teams: Indices) -> Baseline:
    wrong = int((log_p.argmax(1) != teams).sum())
    return Baseline(_loss(log_p, teams), (len(teams) - wrong) / len(teams), wrong, name)


def _words(text: str) -> list[str]:
    """Like scikit-learn's own, which drops single characters, but fair to Chinese and Thai."""
    return [token for token in tokenize(text) if len(token) > 1 or not token.isascii()]
