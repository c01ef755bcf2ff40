import re
from xml.etree import ElementTree

import pytest
from textual.timer import Timer

from support.pilot import open_lab
from support.runs import QUICK, finish
from support.samples import small_rows, write_rows
from ticketlab.core.run import Run
from ticketlab.core.settings import Settings
from ticketlab.tui.state.lab import Request

ANSWER = r"(?:billing|repairs|shipping) \d\.\d{3}"


async def test_steps_show_the_runs_own_figures_and_presses_wait_their_turn(folder, dataset):
    third = finish(dataset).history.records[2]
    async with open_lab(folder) as student:
        assert "Epoch 0/20" in student.screen
        await student.press("space", "space", "space")
        await student.see("Epoch 3/20")
        await student.settle()
        assert f"valid loss {third.valid_loss:.4f}" in student.prose
        assert f"wrong tickets {third.wrong}/60" in student.prose
        assert len(student.lab.store.find().history) == 3


async def test_the_counter_fills_the_run_stops_and_c_carries_on(folder, dataset):
    stopped = finish(dataset).history
    best, stop = stopped.best.epoch, len(stopped)
    async with open_lab(folder) as student:
        await student.press("p", *"+++")
        await student.see(f"Stopped at epoch {stop}, kept epoch {best} .* saved {20 - stop} epochs")
        await student.press("space", "left")
        await student.see(f"Epoch {stop - 1}/20 .* Patience 2/3 .* ■ ■ □")
        await student.press("b")
        await student.see(f"Epoch {best}/20 .* Patience 0/3 .* □ □ □")
        await student.press("home")
        await student.see("Epoch 1/20")
        await student.press("end", "c")
        await student.see("Epoch 20/20 .* Finished, kept epoch")


async def test_only_train_mode_gives_different_answers(folder):
    async with open_lab(folder) as student:
        await student.train_to_the_stop()
        steady = re.findall(ANSWER, student.screen)
        await student.press("m")
        await student.see("TRAIN mode")
        varied = re.findall(ANSWER, student.screen)
        assert (len(steady), len(set(steady)), len(set(varied))) == (5, 1, 5)
        await student.press("a")
        await student.until(lambda: re.findall(ANSWER, student.screen) != varied)
        await student.press("m", "t", *"q: late van", "enter")
        await student.see("EVAL mode .* “q: late van”")
        [answer] = student.lab.state.kept.route("q: late van")
        assert student.screen.count(f"{answer.team} {answer.probability:.3f}") == 5


async def test_a_preset_restarts_the_run_and_without_dropout_nothing_varies(folder):
    async with open_lab(folder) as student:
        await student.press("space", "s", "1", "enter", "space", "m")
        await student.see("dropout 0 · .* Nothing varies: with dropout 0")
        assert "Epoch 1/20" in student.screen


@pytest.mark.parametrize(("typed", "cause"), [("x", "must be a whole number"), ("99999999", "GB")])
async def test_the_form_refuses_a_bad_value_and_the_run_is_untouched(folder, typed, cause):
    async with open_lab(folder) as student:
        await student.press("space")
        await student.see("Epoch 1/")
        await student.press("s")
        await student.fill_in(hidden=typed)
        await student.see(cause)
        await student.press("escape", "space")
        await student.see("Epoch 2/20 shop · 32 hidden")


async def test_settings_that_turn_out_impossible_leave_the_run_as_it_was(folder):
    async with open_lab(folder) as student:
        await student.press("space")
        await student.see("Epoch 1/")
        await student.press("s")
        await student.fill_in(without_suspects=999)
        await student.see("Epoch 1/20 .* at most 75")
        await student.press("space")
        await student.see("Epoch 2/20")


async def test_v_cycles_the_charts_and_help_opens_and_closes(folder):
    async with open_lab(folder) as student:
        await student.train_to_the_stop()
        for key, title in zip(
            "vvvvl", ["Gap", "Accuracy", "Confidence", "Loss", "Log loss"], strict=True
        ):
            await student.press(key)
            await student.see(f"╭─ {title} ")
        await student.press("question_mark")
        await student.see("Train one more epoch")
        await student.press("escape", "r")
        await student.see("Epoch 0/20")


async def test_an_unfinished_run_is_mentioned_and_o_reopens_it(folder, dataset, store):
    with Run(dataset, QUICK, store) as run:
        first = [run.step() for _ in range(2)][-1]
    async with open_lab() as student:
        await student.see("unfinished, at epoch 2 of 20: o reopens it")
        await student.press("o", "enter")
        await student.see("Epoch 2/20 shop")
        await student.train_to_the_stop()
        await student.press("4")
        await student.see("Validation tickets: 60 of 60")
    assert [(run.id, run.history) for run in store.runs()] == [
        (first.run_id, finish(dataset).history)
    ]


async def test_a_run_on_changed_tickets_is_not_resumed(folder, dataset, store):
    finish(dataset, store=store)
    write_rows(folder / "train.csv", small_rows(140))
    async with open_lab(request=Request.to_resume(store.find())) as student:
        await student.until(lambda: student.app.return_value)
    assert "train.csv" in str(student.app.return_value)


async def test_when_saving_fails_the_lab_says_so_and_goes_on(folder, store):
    store.root.write_text("a file in the way")
    async with open_lab(folder) as student:
        await student.press("space", "space")
        await student.see("Epoch 2/20 .* Not saved")


async def test_unclear_columns_are_asked_for_with_samples(tmp_path):
    rows = [(team, "x", text) for text, team in small_rows()]
    async with open_lab(write_rows(tmp_path / "a.csv", rows, ("wer", "egal", "was"))) as student:
        await student.see("tickets' text.* wer billing · repairs")
        await student.press("down", "down", "enter", "enter")  # the text cannot be the team too
        await student.see("holds the team")
        await student.press("up", "up", "enter", "space", "d")
        await student.see("text from “was”, team from “wer”")
        await student.press("escape")
        await student.see("Epoch 1/20")


async def test_reconnecting_while_the_old_lab_trains_on_goes_on_under_a_new_id(
    folder, dataset, store
):
    with Run(dataset, QUICK, store) as old:
        old.step()
        request = Request.to_resume(store.find())
        old.step()
        async with open_lab(request=request) as student:
            await student.train_to_the_stop()
            assert student.lab.state.run_id != old.state.run_id
    assert [len(run.history) for run in store.runs()] == [len(finish(dataset).history), 2]


async def test_play_and_frames_survive_textual_dropping_its_late_timers(folder, monkeypatch):
    async def always_late(timer):
        if timer._repeat is None:
            await on_time(timer)

    on_time = Timer._run
    monkeypatch.setattr(Timer, "_run", always_late)
    async with open_lab(folder) as student:
        await student.see("paused")
        await student.press("plus", "plus", "p")
        await student.see("Stopped at", timeout=20)


async def test_the_chart_on_the_screen_is_saved_as_an_image(folder):
    async with open_lab(folder) as student:
        await student.see("paused")
        await student.press("i")
        await student.see("no chart to save")
        await student.train_to_the_stop()
        await student.press("v", "i")
        await student.see("gap.png")
        await student.type("mine.svg")
        await student.see("Saved ")
    assert {"Gap", "epoch"} <= set(ElementTree.parse("mine.svg").getroot().itertext())


@pytest.mark.parametrize("place", ["bundled", "larkfield"])
async def test_at_the_default_stop_the_rise_spans_two_rows_of_the_close_up(place, request):
    place = request.getfixturevalue("reference") / place if place == "larkfield" else place
    async with open_lab(place, Settings()) as student:
        await student.train_to_the_stop()
        rows = student.screen.split("\n")
    left = rows[2].index("╭─ Patience 5/5")
    close_up = [row[left:] for row in rows[3:8]]
    [best] = [n for n, row in enumerate(close_up) if "●" in row]
    after_it = [row[close_up[best].index("●") + 1 :] for row in close_up[:best]]
    assert sum(bool(re.search("[⠁-⣿]", row)) for row in after_it) >= 2
    assert sum("┤" in row[:left] for row in rows) >= 3


async def test_the_asked_ticket_shows_its_team_and_the_scores_have_headings(folder):
    async with open_lab(folder) as student:
        await student.train_to_the_stop()
        team = (await student.see(r"right team: (\w+)"))[1]
        assert student.screen.count(f"{team} 0.") == 5 == student.screen.count("✓")
        await student.press("2", "e")
        await student.see("try 1 .* mean TRAIN mode accuracy .* EVAL mode accuracy .* the loss is")


async def test_the_unsure_views_threshold_is_kept_for_route(folder, store):
    async with open_lab(folder) as student:
        await student.train_to_the_stop()
        await student.press("4", "v", "v", "]", "k")
        await student.see("ticketlab route uses that")
    assert store.find().threshold() == 0.85


async def test_label_noise_is_in_the_header_and_can_be_watched_being_memorised(folder):
    async with open_lab(folder) as student:
        await student.see("paused")
        await student.press("4", "V", "V", "x")
        await student.see(r"label noise 0.3 .* Learned by heart: \d+ of \d+ wrong labels")


async def test_a_hint_hides_neither_the_stop_nor_its_caution(tmp_path):
    async with open_lab(write_rows(tmp_path / "few.csv", small_rows(60))) as student:
        await student.train_to_the_stop()
        student.lab.hint = "A hint."
        student.lab.redraw()
        await student.see("Stopped at .* too few to judge by. A hint.")
