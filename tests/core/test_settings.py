from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ticketlab.core.errors import LabError
from ticketlab.core.kinds import OnOff
from ticketlab.core.settings import PRESETS, SETTINGS, Group, Setting, Settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("hidden", 0), ("hidden", "1.5"), ("dropout", 1), ("dropout", "nan"), ("lr", 0)],
        *[("lr", "inf"), ("patience", -1), ("seed", ""), ("augment", "synonyms")],
        *[("inputs", "none"), ("weighting", "bm25"), ("train_share", 0), ("label_noise", 1.1)],
    ],
)
def test_a_value_out_of_range_is_refused_by_its_flag(name, value):
    with pytest.raises(LabError, match=f"--{name.replace('_', '-')} must be"):
        Settings().changed({name: value})


def test_two_ways_to_write_a_value_are_one_setting():
    typed = Settings().changed(
        {"dropout": " .50", "augment": "Typos, numbers", "weight_decay": "-0"}
    )
    assert repr(typed) == repr(Settings(dropout=0.5, augment="numbers,typos"))


@given(st.sampled_from(list(SETTINGS.values())), st.text("0123456789.e-+, nai", max_size=8))
def test_what_is_accepted_can_be_shown_and_typed_again(setting, text):
    try:
        value = setting.parse(text)
    except LabError as error:
        assert setting.flag in str(error)
    else:
        assert setting.parse(setting.show(value)) == value


def test_an_on_off_setting_takes_the_usual_words_and_shows_two():
    setting = Setting("tidy", False, "", OnOff(), Group.TRAINING)
    assert [setting.show(setting.parse(v)) for v in (True, " ON", "no", 0)] == ["on"] * 2 + [
        "off"
    ] * 2
    with pytest.raises(LabError, match="--tidy must be on or off"):
        setting.parse("maybe")


def test_every_preset_undoes_every_other():
    for first, second in permutations(PRESETS.values(), 2):
        assert Settings().changed(first).changed(second) == Settings().changed(second)
