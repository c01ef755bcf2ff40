import math
import re
import unicodedata
from collections import Counter
from itertools import repeat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ticketlab.core.inputs.batching import in_batches
from ticketlab.core.inputs.tokenized import Tokenized
from ticketlab.core.inputs.tokens import tokenize
from ticketlab.core.inputs.vocabulary import Vocabulary


@given(st.text(st.characters(max_codepoint=127)))
def test_ascii_gives_exactly_the_recipes_tokens(text):
    assert tokenize(text) == re.findall(r"[a-z]+|[0-9]+|\S", text.lower())


@given(st.text())
def test_composed_and_decomposed_text_is_the_same(text):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert tokenize(composed) == tokenize(decomposed)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Größe naïve", ["größe", "naïve"]),
        ("Где посылка?", ["где", "посылка", "?"]),
        ("मेरा पार्सल", ["मेरा", "पार्सल"]),
        ("مُشْكِلَة می\u200cخواهم", ["مُشْكِلَة", "می\u200cخواهم"]),
        ("배송 문의", ["배송", "문의"]),
        ("荷物がusbで", ["荷", "物", "が", "usb", "で"]),
        ("ที่ไหน", ["ที่", "ไ", "ห", "น"]),
        ("it’s", ["it", "'", "s"]),
        ("a\u00a0b", ["a", "b"]),
    ],
)
def test_words_stay_whole_in_every_script(text, tokens):
    assert tokenize(text) == tokens


def test_the_vocabulary_is_the_tokens_seen_twice_in_string_order():
    vocabulary = Vocabulary.learn(Tokenized(["b a c", "b a !", "! b"]), 100, "words", "counts")
    assert vocabulary.columns == {"!": 2, "a": 3, "b": 4}


def test_a_capped_vocabulary_keeps_the_most_frequent_and_counts_the_rest():
    vocabulary = Vocabulary.learn(Tokenized(["z z z a a b b b b"]), 2, "words", "counts")
    assert (vocabulary.tokens, vocabulary.cut) == (("b", "z"), 1)


@given(st.lists(st.text("ab1 .é", max_size=20), max_size=9), st.none() | st.integers(1, 5))
def test_the_input_is_log_of_one_plus_each_count(monkeypatch, texts, limit):
    monkeypatch.setattr("ticketlab.core.inputs.tokenized._TEXTS_AT_ONCE", 4)
    monkeypatch.setattr("ticketlab.core.inputs.batching._CHARACTERS_AT_ONCE", 320)
    vocabulary = Vocabulary.learn(Tokenized(texts), 100, "words", "counts")
    counts = vocabulary.count(texts, limit)
    assert len(counts) == len(texts)
    for row, text in enumerate(texts):
        one = counts.take(np.array([row]))
        times = Counter(vocabulary.columns.get(token, 1) for token in tokenize(text)[:limit])
        assert dict(zip(one.columns.tolist(), one.values.tolist(), strict=True)) == pytest.approx(
            {column: math.log1p(n) for column, n in times.items()}
        )


def test_digits_and_punctuation_are_not_known_words():
    vocabulary = Vocabulary(("12", "?", "parcel"))
    counts = vocabulary.count(["parcel", "12 ?", "", "zzz"])
    assert vocabulary.knows_a_word(counts) == [True, False, False, False]


@given(st.lists(st.integers(0, 5_000_000)))
def test_batches_keep_every_text_in_order_and_long_texts_come_in_fewer(lengths):
    batches = list(in_batches(lengths, int))
    assert [length for batch in batches for length in batch] == lengths
    assert all(batch and sum(batch[:-1]) < 2**22 for batch in batches)


def test_endless_empty_texts_still_make_batches():
    assert 1000 < len(next(in_batches(repeat(""), len))) < 100_000


@pytest.mark.parametrize("width", [3, 255, 256, 257, 65_536, 1_100_000])
def test_counts_are_right_at_any_number_of_texts_times_columns(width):
    vocabulary = Vocabulary(tuple(map(str, range(2, width))))
    for texts in 0, 1, 256, 4096:
        counts = vocabulary.count([f"{width - 1} x x"] * texts)
        assert counts.columns.tolist() == [1, width - 1] * texts
        assert counts.lengths.tolist() == [2] * texts
