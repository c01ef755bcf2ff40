"""scikit-learn's TF-IDF, for the linear models beside the router."""

from collections.abc import Callable, Sequence
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer

from ticketlab.core.errors import LabError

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
