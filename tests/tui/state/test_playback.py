from hypothesis import given
from hypothesis import strategies as st

from support.runs import made_up_history
from ticketlab.tui.state.playback import Playback

WHOLE = made_up_history([0.3, 0.2, 0.3, 0.3, 0.4, 0.5], patience=2, epochs=6)


def serve(playback):
    """Be the worker, and the clock."""
    playback.tick()
    while playback.waiting:
        playback.arrive(WHOLE.until(len(playback.history) + 1))
        playback.tick()


def test_presses_wait_their_turn_but_do_not_pass_the_stop():
    playback = Playback(WHOLE.until(0))
    for _ in range(50):
        playback.step()
    serve(playback)
    playback.step()
    assert (playback.epoch, playback.waiting) == (4, False)


def test_carrying_on_plays_to_the_end_and_works_only_at_the_stop():
    early, stopped = Playback(WHOLE.until(2)), Playback(WHOLE.until(4))
    for playback in early, stopped:
        playback.pass_the_stop()
        serve(playback)
    assert (early.epoch, stopped.epoch, stopped.playing) == (2, 6, False)


def test_a_review_stays_put_and_a_step_comes_back_from_it():
    playback = Playback(WHOLE.until(2))
    playback.review(-5)
    playback.arrive(WHOLE.until(3))
    assert (playback.epoch, len(playback.shown), playback.reviewing) == (1, 1, True)
    playback.step()
    serve(playback)
    assert (playback.epoch, playback.reviewing) == (4, False)


@given(st.lists(st.sampled_from(["step", "play_or_pause", "pass_the_stop", "serve", -1, 2, 9])))
def test_no_keys_lead_outside_the_run(keys):
    playback = Playback(WHOLE.until(0))
    for key in keys:
        if key == "serve":
            serve(playback)
        elif isinstance(key, int):
            playback.review(key)
        else:
            getattr(playback, key)()
        assert 0 <= playback.epoch <= len(playback.history) <= playback.wanted <= 6
        assert len(playback.history) <= 4 or "pass_the_stop" in keys
