"""scikit-learn's linear SVM and its inputs. It judges the labels, and serves as a baseline."""

import threading
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

from ticketlab.core.errors import LabError
from ticketlab.core.inputs.counts import Counts, Indices
from ticketlab.core.inputs.tokenized import Tokenized
from ticketlab.core.inputs.vocabulary import FIRST_TOKEN, Vocabulary

MOST_WEIGHTS = 5_000_000  # of one linear model. L-BFGS keeps some 25 copies of them.
NOTHING_TO_USE = "No word is in two training tickets, so TF-IDF has nothing to use."
_TOLERANCE = (
    0.1  # liblinear's own default. scikit-learn's takes twice as long, to move scores 0.01.
)
_ONE_FIT_AT_A_TIME = threading.Lock()  # liblinear has one random stream for the whole process


def as_matrix(counts: Counts, width: int) -> csr_array:
    columns, offsets = counts.columns.astype(np.int32), counts.offsets.astype(np.int32)
    return csr_array((counts.values.astype(np.float64), columns, offsets), (len(counts), width))


def words_and_pairs(texts: Iterable[str], teams: int) -> csr_array:
    """What `TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)` makes, but faster."""
    tokenized = Tokenized(texts)
    vocabulary = Vocabulary.learn(tokenized, MOST_WEIGHTS // teams, "words,pairs", "counts")
    times = as_matrix(vocabulary.count(tokenized), len(vocabulary)).expm1().rint()[:, FIRST_TOKEN:]
    in_two = np.bincount(times.indices, minlength=times.shape[1]) >= 2
    if not in_two.any():
        raise LabError(NOTHING_TO_USE)
    return TfidfTransformer(sublinear_tf=True).fit_transform(times[:, in_two])


def fit_svm(inputs: csr_array, teams: Indices, strength: float) -> Any:
    """The higher the strength, the closer it fits its training tickets."""
    with _ONE_FIT_AT_A_TIME, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return LinearSVC(C=strength, tol=_TOLERANCE, dual=True, random_state=0).fit(inputs, teams)


def svm_scores(svm: Any, inputs: csr_array) -> Any:
    """(tickets, the teams that it was trained on). For two, scikit-learn gives only one column."""
    scores = svm.decision_function(inputs)
    return np.stack([-scores, scores], axis=1) if scores.ndim == 1 else scores
