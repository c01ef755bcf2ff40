"""The simple model to beat: TF-IDF with logistic regression."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from ticketlab.core.corpus import team_numbers
from ticketlab.core.errors import LabError
from ticketlab.core.standings import Baseline
from ticketlab.core.tickets import Dataset
from ticketlab.core.tokens import tokenize

_MOST_WEIGHTS = 5_000_000  # L-BFGS keeps some 25 copies of them


def fit_tfidf(
    texts: Sequence[str], teams: int, tokenizer: Callable[[str], list[str]], longest_phrase: int
) -> tuple[TfidfVectorizer, Any]:
    """The vectorizer, and the texts' sparse matrix."""
    vectorizer = TfidfVectorizer(
        sublinear_tf=True,
        min_df=2,
        max_features=_MOST_WEIGHTS // teams,
        ngram_range=(1, longest_phrase),
        tokenizer=tokenizer,
        token_pattern=None,
        lowercase=False,
    )
    try:
        return vectorizer, vectorizer.fit_transform(texts)
    except ValueError:
        raise LabError(
            "No word is in two training tickets, so TF-IDF has nothing to use."
        ) from None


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
