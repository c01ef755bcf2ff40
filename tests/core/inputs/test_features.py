import json
import math
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.runs import QUICK, corpus_of, finish
from ticketlab.core.inputs.features import pieces_of
from ticketlab.core.inputs.tokenized import Tokenized
from ticketlab.core.inputs.tokens import tokenize
from ticketlab.core.inputs.vocabulary import Vocabulary
from ticketlab.core.routing import load_router

TEXTS = st.lists(st.text("ab1 <é", max_size=14), max_size=9)
RICH = QUICK.changed({"inputs": "words,pairs,pieces", "weighting": "tfidf"})


def inputs_of(text, kinds, limit=None):
    tokens = tokenize(text)[:limit]
    marked = [f"<{token}>" for token in tokens if token.isalpha()]
    each = {
        "words": tokens,
        "pairs": [f"{a} {b}" for a, b in pairwise(tokens)],
        "pieces": [
            f" {m[i : i + n]}" for m in marked for n in (3, 4) for i in range(len(m) - n + 1)
        ],
    }
    return [name for kind in kinds for name in each[kind]]


@settings(max_examples=200)
@given(
    TEXTS,
    TEXTS,
    st.sets(st.sampled_from(["words", "pairs", "pieces"]), min_size=1).map(sorted),
    st.sampled_from(["counts", "tfidf"]),
    st.sampled_from([3, 1000]),
    st.sampled_from([None, 2]),
)
def test_any_inputs_are_what_counting_one_by_one_gives(
    monkeypatch, train, others, kinds, weighting, most, limit
):
    monkeypatch.setattr("ticketlab.core.inputs.tokenized._TEXTS_AT_ONCE", 4)
    learned = Vocabulary.learn(Tokenized(train), most, ",".join(kinds), weighting)
    seen = Counter(name for text in train for name in inputs_of(text, kinds))
    twice = sorted((-times, name) for name, times in seen.items() if times > 1)
    assert learned.tokens == tuple(sorted(name for _, name in twice[:most]))
    assert learned.cut == len(twice[most:])

    def columns(text, limit=None):
        names = inputs_of(text, kinds, limit)
        return [learned.columns.get(n, 1) for n in names if n in learned.columns or " " not in n]

    vocabulary = Vocabulary.from_json(json.loads(json.dumps(learned.to_json())))
    counts = vocabulary.count(train + others, limit)
    for row, text in enumerate(train + others):
        right = {c: math.log1p(n) for c, n in Counter(columns(text, limit)).items()}
        if weighting == "tfidf":
            for column in right:
                holders = sum(column in columns(each) for each in train)
                right[column] *= 1 + math.log((1 + len(train)) / (1 + holders))
            right = {c: 3 * value / math.hypot(*right.values()) for c, value in right.items()}
        one = counts.between(row, row + 1)
        ours = dict(zip(one.columns.tolist(), one.values.tolist(), strict=True))
        assert ours == pytest.approx(right, rel=1e-3)


def test_pieces_mark_a_words_ends_and_numbers_have_none():
    assert [piece.strip() for piece in pieces_of("van")] == ["<va", "van", "an>", "<van", "van>"]
    assert pieces_of("48213") == pieces_of("a" * 41) == []


def test_the_weights_come_from_the_training_tickets_alone(dataset):
    other = replace(dataset, valid=dataset.train[:5], test=())
    assert corpus_of(other, RICH).vocabulary == corpus_of(dataset, RICH).vocabulary


def test_a_stored_router_routes_with_its_own_inputs_and_pieces_see_through_a_typo(dataset, store):
    kept = finish(dataset, RICH, store).kept
    texts = ["the courrier and the trackking", "the invoyce and the discuont", "arcel oice"]
    answers = load_router().route(texts)
    assert answers == kept.route(texts)
    assert [answer.team for answer in answers[:2]] == ["shipping", "billing"]
    assert answers[2].unsure  # it knows pieces of these, but no word


def test_a_pieces_push_goes_to_its_word_and_nothing_is_lost(dataset):
    kept, text = finish(dataset, RICH).kept, "My parcel, the parcels"
    counts = kept.vocabulary.count([text])
    pushes = kept.model.pushes(counts)
    words = dict(kept.vocabulary.by_word(text, counts, pushes))
    assert {"parcel", "parcels", ", the"} <= words.keys()
    assert not [word for word in words if "<" in word]
    assert sum(words.values()) == pytest.approx(np.sum(pushes), abs=1e-5)


@pytest.mark.parametrize(
    "harm", [{"tokens": [1]}, {"tokens": [""]}, {"inputs": ["lines"]}, {"idf": [1]}, {"inputs": []}]
)
def test_an_edited_vocabulary_is_refused(harm):
    with pytest.raises(ValueError, match="not a vocabulary"):
        Vocabulary.from_json({"tokens": ["a"]} | harm)
