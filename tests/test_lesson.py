"""The lesson's published figures, on its own tickets."""

import random
from dataclasses import replace

import pytest

from support.pilot import open_lab
from support.runs import finish, json_lines
from ticketlab.core.augment.risk import weigh
from ticketlab.core.augment.rules import Swap
from ticketlab.core.passes import Questioner
from ticketlab.core.run import Run
from ticketlab.core.settings import Settings
from ticketlab.core.suspects import find_suspects

RUNS = ["no control", "dropout 0.5", "weight decay 0.05", "weight decay 0.5", "weight decay 5"]


def assert_figures(ours, published, epoch, tolerance):
    loss = tolerance["loss_up_to_epoch_12" if epoch <= 12 else "loss_later"]
    for name, figure in published.items():
        allowed = {"wrong": 0, "worst_loss": tolerance["worst_loss"]}.get(name, loss)
        if name.endswith("_acc"):
            allowed = tolerance["accuracy"]
        elif name.startswith("sure_"):
            allowed = tolerance["confidence"]
        assert ours[name] == pytest.approx(figure, abs=allowed), (epoch, name)


def assert_train_gives_every_published_figure(reference, expected, name):
    assert list(expected["runs"]) == RUNS
    run = expected["runs"][name]
    flags = [word for flag, value in run["settings"].items() for word in (f"--{flag}", value)]
    start, *epochs, end = json_lines(
        "train", "--data", reference / "larkfield", "--patience", 0, *flags
    )
    assert start["vocabulary"] == expected["vocabulary"]
    assert start["parameters"] == expected["parameters_at_512_hidden"]
    assert end["best_epoch"] == run["best_epoch"]
    for epoch, published in run["epochs"].items():
        assert_figures(epochs[int(epoch) - 1], published, int(epoch), expected["tolerance"])
    if stop := run.get("stops_at_with_patience_5"):
        assert [epoch["waited"] for epoch in epochs].index(5) + 1 == stop
    if name == "no control":
        assert [epochs[n - 1]["memorised"] for n in (1, 2, 4, 7, 9)] == [0, 10, 50, 68, 70]


@pytest.mark.parametrize("name", RUNS[3:])
def test_train_gives_every_published_figure_of_the_stronger_decays(reference, expected, name):
    assert_train_gives_every_published_figure(reference, expected, name)


@pytest.mark.parametrize("epochs", [40, 9])
def test_the_saved_default_router_gives_the_two_answers(reference, expected, store, epochs):
    json_lines("train", "--data", reference / "larkfield", "--epochs", epochs)
    published = expected["answers_of_dropout_run_at_epoch_6"]
    ours = json_lines("route", "last", *(answer["text"] for answer in published))
    assert [(a["team"], round(a["probability"], 3)) for a in ours] == [
        (a["team"], a["probability"]) for a in published
    ]
    assert sum(file.stat().st_size for file in store.root.rglob("*")) < 10e6


async def test_eleven_presses_stop_the_run_whatever_is_done_with_m(reference):
    async with open_lab(reference / "larkfield", Settings()) as student:
        for epoch in range(1, 12):
            await student.press("space", "m", "a")
            await student.see(f"Epoch {epoch}/40")
        await student.see("Stopped at epoch 11, kept epoch 6")
        assert "best 0.0561 at epoch 6" in student.screen
        assert "That saved 29 epochs" in student.screen


def test_train_and_compare_give_the_published_figures_of_the_three_controls(reference, expected):
    for name in RUNS[:3]:  # `compare` then finds these runs stored
        assert_train_gives_every_published_figure(reference, expected, name)
    lines = json_lines("compare", "--data", reference / "larkfield")
    runs = [line for line in lines if line["event"] == "run"]
    for ours, name in zip(runs, RUNS[:3], strict=True):
        run = expected["runs"][name]
        best, tolerance = run["best_epoch"], expected["tolerance"]
        assert (ours["best_epoch"], ours["stop_epoch"]) == (best, best + 5)
        for figures, epoch in (ours, best), (ours["last"], 40):
            published = {k: v for k, v in run["epochs"][str(epoch)].items() if k in figures}
            assert_figures(figures, published, epoch, tolerance)
    [baseline] = [line for line in lines if line["event"] == "baseline"]
    assert round(baseline["valid_acc"], 3) == expected["tfidf_logistic_regression_valid_acc"]


def test_three_seeds_in_two_processes_give_the_known_best_losses(reference):
    grid = ["--vary", "dropout=0,0.5", "--seeds", 3, "--epochs", 12, "--jobs", 2]
    lines = json_lines("compare", "--data", reference / "larkfield", *grid)
    runs = sorted(
        (line["settings"]["dropout"], line["settings"]["seed"], line["valid_loss"])
        for line in lines
        if line["event"] == "run"
    )
    known = [0.0628, 0.0667, 0.0669, 0.0561, 0.0584, 0.0589]
    assert [loss for _, _, loss in runs] == pytest.approx(known, abs=0.0002)


def test_the_small_router_is_steady_only_in_eval_mode(larkfield, expected):
    small = expected["small_router"]
    published = small["payment_probability_of_first_validation_ticket_after_epoch_8"]
    run = Run(larkfield, Settings(**small["settings"]))
    kept, text = list(run.epochs())[-1].kept, larkfield.valid[0].text
    payment = larkfield.teams.index("payment")
    steady, varied = (
        {round(float(one.probabilities[payment]), 3) for one in Questioner(kept).ask(text, 5, mode)}
        for mode in (False, True)
    )
    assert (kept.epoch, steady) == (8, {published["eval"]})
    assert len(varied) > 1
    router, counts = run._trainer.model.network.train(), kept.vocabulary.count([text])
    continued = [round(router(counts).softmax(1)[0, payment].item(), 3) for _ in range(3)]
    assert continued == published["train_when_the_run_s_random_stream_is_continued"]


def test_larkfield_is_cut_in_training_and_measuring_but_a_routed_text_counts_whole(larkfield):
    kept = finish(larkfield, Settings(hidden=32, lr=0.01, epochs=2)).kept
    greeting, request = "zzz " * 130, "I cannot log in, reset the password of my account. " * 3
    assert larkfield.token_limit == 120
    assert [answer.team for answer in kept.route([request, greeting + request])] == ["account"] * 2


def hits(dataset):
    return sum(suspect.ticket.id in dataset.planted for suspect in find_suspects(dataset)[:70])


def test_the_top_suspects_are_the_planted_labels_and_training_gains_without_them(larkfield):
    assert hits(larkfield) >= 68
    assert finish(larkfield, Settings(without_suspects=70)).history.best.valid_loss <= 0.035


@pytest.mark.parametrize("seed", range(3))
def test_labels_planted_afresh_are_found_too(larkfield, seed):
    chance = random.Random(seed)
    train = [ticket for ticket in larkfield.train if ticket.id not in larkfield.planted]
    rows = chance.sample(range(len(train)), 70)
    for row in rows:
        others = [team for team in larkfield.teams if team != train[row].team]
        train[row] = train[row]._replace(team=chance.choice(others))
    planted = frozenset(train[row].id for row in rows)
    assert hits(replace(larkfield, train=tuple(train), planted=planted)) >= 68


def test_parcel_to_refund_is_flagged_and_kettle_to_hammock_is_not(larkfield):
    assert weigh(Swap("parcel", "refund"), larkfield.train).risky
    safe = weigh(Swap("kettle", "hammock"), larkfield.train)
    assert safe.enough and not safe.risky


def test_banking77_needs_no_other_flag(reference):
    start, *_ = json_lines("train", "--data", reference / "banking77")
    [score] = json_lines("test", "last")
    assert (start["teams"], start["train"] + start["valid"], score["tickets"]) == (77, 10003, 3080)
    assert score["accuracy"] == pytest.approx(0.91, abs=0.01)
