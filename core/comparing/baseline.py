"""The simple model to beat: TF-IDF with logistic regression."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from ticketlab.core.comparing.results import Baseline
from ticketlab.core.inputs.corpus import team_numbers
from ticketlab.core.inputs.tfidf import fit_tfidf
from ticketlab.core.inputs.tokens import tokenize
from ticketlab.core.tickets import Dataset


def fit_baseline(dataset: Dataset) -> Baseline:
    texts = [ticket.text for ticket in dataset.train]
    vectorizer, train = fit_tfidf(texts, len(dataset.teams), _words, longest_phrase=1)
    valid = vectorizer.transform([ticket.text for ticket in dataset.valid])
    train_teams, teams = (team_numbers(s, dataset.teams) for s in (dataset.train, dataset.valid))
    with threadpool_limits(1):  # on matrices this small, more threads are slower
        model = LogisticRegression(max_iter=1000).fit(train, train_teams)
    log_p = model.predict_log_proba(valid)
    wrong = int((log_p.argmax(1) != teams).sum())
    loss = -float(log_p[np.arange(len(teams)), teams].mean())
    return Baseline(loss, (len(teams) - wrong) / len(teams), wrong)


def _words(text: str) -> list[str]:
    """Like scikit-learn's own, which drops single characters, but fair to Chinese and Thai."""
    return [token for token in tokenize(text) if len(token) > 1 or not token.isascii()]
