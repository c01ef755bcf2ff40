import shlex

from support.pilot import open_lab
from support.runs import json_lines, ticketlab
from ticketlab.core.comparing.results import Baseline
from ticketlab.core.comparison import Comparison
from ticketlab.core.tuning import Tuning
from ticketlab.tui.views.tuning import outcome


def test_tune_saves_its_winner_as_last_and_its_command_repeats_it(folder, store):
    *runs, plain, better, winner = json_lines("tune", "--data", folder, "--runs", 4)
    assert [run["event"] for run in runs] == ["run"] * 4
    assert (plain["name"], better["name"]) == ("TF-IDF baseline", "tuned baseline")
    assert winner["valid_loss"] == min(run["valid_loss"] for run in runs)
    assert store.find().id == winner["run"]
    assert json_lines(*shlex.split(winner["command"])[1:])[-1]["run"] == winner["run"]
    printed = " ".join(ticketlab("tune", "--data", folder, "--runs", 4).stdout.split())
    for words in winner["command"], winner["run"], "too kind", "the tuned baseline":
        assert words in printed


def test_a_winner_that_loses_to_a_baseline_says_so(dataset, store):
    tuning = Tuning(Comparison(dataset, store), 1)
    [history] = tuning.search()
    wrong = history.best.wrong
    tuning.comparison.baselines = [Baseline(0.1, 1, 0, "first"), Baseline(1, 0, wrong + 1, "next")]
    said = " ".join(outcome(tuning))
    assert f"It loses to the first by {wrong} tickets (" in said
    assert "It beats the next by 1 ticket, within noise" in said


async def test_the_lab_tunes_too_and_opens_the_winner(folder, store):
    async with open_lab(folder) as student:
        await student.see("paused")
        await student.press("3", "T")
        loss = (await student.see(r"The winner is run \d+: loss (\S+),", timeout=120))[1]
        assert f"{store.find().history.best.valid_loss:.4f}" == loss
        await student.press("enter")
        await student.see(f"best {loss} at epoch")
