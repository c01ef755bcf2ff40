import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from support.dense import DenseRouter, RecipeDropout, dense_epochs, dense_inputs
from support.runs import QUICK, corpus_of, finish
from support.samples import large_rows, small_rows, write_rows
from ticketlab.core.errors import LabError
from ticketlab.core.passes import Questioner
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.routing import load_router
from ticketlab.core.run import Run
from ticketlab.core.settings import Settings
from ticketlab.core.training.fast.adamw import NEVER_IDLE, AdamW
from ticketlab.core.training.fast.optimizer import FastAdamW
from ticketlab.core.training.fast.rare import rare_columns
from ticketlab.core.training.fast.threads import SpareCores, torch_threads
from ticketlab.core.training.history import Ending
from ticketlab.core.training.measuring import measure
from ticketlab.core.training.model import new_network
from ticketlab.core.training.network import Network


def count_as_rare(monkeypatch, below):
    monkeypatch.setattr("ticketlab.core.training.fast.rare._WORTH_IT_FROM", 0)
    monkeypatch.setattr("ticketlab.core.training.fast.rare._RARE_BELOW", below)


@torch_threads(1)  # on such small tensors, threads only wait for each other
def assert_equals_dense(dataset, chosen, **options):
    run, teams = Run(dataset, chosen), len(dataset.teams)
    dense = dense_epochs(*dense_inputs(dataset), teams, chosen, RecipeDropout, **options)
    for model, train_loss, valid_loss in dense:
        record = run.step().history.last
        assert (record.train_loss, record.valid_loss) == pytest.approx(
            (train_loss, valid_loss), abs=2e-5
        )
        ours = run._trainer.model.network.state_dict()
        torch.testing.assert_close(dict(ours), dict(model.state_dict()), atol=2e-4, rtol=0)


@pytest.mark.parametrize("rare_below", [0, 3])
def test_averaging_answers_with_the_weighted_mean_of_the_same_epochs(
    dataset, monkeypatch, rare_below
):
    count_as_rare(monkeypatch, rare_below)
    plain, averaged = (Run(dataset, QUICK.changed({"averaging": on})) for on in (False, True))
    epochs = []
    for _ in range(3):
        plain.step()
        epochs.append(plain._trainer.keep().weights())
        state = averaged.step()
    mean = {name: sum(n * w[name] for n, w in enumerate(epochs, 1)) / 6 for name in epochs[0]}
    assert state.kept.epoch == 3
    torch.testing.assert_close(state.kept.arrays(), mean)


def with_tanh(layers):
    layers[1] = nn.Tanh()


def with_another_layer(layers):
    hidden = layers[3].in_features
    layers.insert(3, nn.Linear(hidden, hidden)).insert(4, nn.GELU())


@pytest.mark.parametrize("rare_below", [0, 3])
@pytest.mark.parametrize("change", [with_tanh, with_another_layer])
def test_a_changed_network_still_equals_dense_and_is_stored_and_explained(
    dataset, store, monkeypatch, change, rare_below
):
    def changed(network, *arguments):
        as_written(network, *arguments)
        change(network.layers)

    as_written, chosen = Network.__init__, Settings(hidden=16, epochs=3, weight_decay=0.1)
    before = finish(dataset, chosen)
    monkeypatch.setattr(Network, "__init__", changed)
    count_as_rare(monkeypatch, rare_below)
    assert_equals_dense(dataset, chosen, change=change)
    after = finish(dataset, chosen, store)
    assert after.history != before.history
    assert load_router().route("late parcel") == after.kept.route("late parcel")
    assert len(after.kept.model.pushes(after.kept.vocabulary.count(["late parcel"]))) == 2


@pytest.mark.parametrize("fast", [True, False], ids=["FastAdamW", "torch.optim.AdamW"])
def test_a_loop_without_zero_grad_and_with_a_penalty_goes_as_in_dense_pytorch(dataset, fast):
    train, ((x, y), _) = corpus_of(dataset).train, dense_inputs(dataset)
    ours = new_network(x.shape[1], 3, Settings(hidden=8, dropout=0))
    dense = DenseRouter(x.shape[1], 8, 3)
    dense.load_state_dict(ours.state_dict())
    optimizer = torch.optim.AdamW(ours.parameters(), 0.01, weight_decay=0.1)
    if fast:
        optimizer = FastAdamW(ours, 0.01, 0.1, np.zeros(x.shape[1], bool), threads=1)
    theirs = torch.optim.AdamW(dense.parameters(), 0.01, weight_decay=0.1)
    for start in range(0, 150, 30):
        for network, steps, inputs in (
            (ours, optimizer, train.counts.between(start, start + 30)),
            (dense, theirs, x[start : start + 30]),
        ):
            loss = nn.functional.cross_entropy(network(inputs), y[start : start + 30])
            (loss + 0.01 * network.layers[0].weight.square().sum()).backward()
            steps.step()
    torch.testing.assert_close(dict(ours.state_dict()), dict(dense.state_dict()))


@settings(max_examples=60)
@given(
    seed=st.integers(0, 1000),
    rare_below=st.sampled_from([0, 0.25, 3, math.inf]),
    chosen=st.fixed_dictionaries(
        {
            "hidden": st.integers(1, 40),
            "dropout": st.sampled_from([0, 0.1, 0.5]),
            "word_dropout": st.sampled_from([0, 0, 0.3]),
            "weight_decay": st.sampled_from([0, 0.05, 5]),
            "batch_size": st.sampled_from([2, 7, 64, 500]),
        }
    ),
)
def test_the_fast_path_equals_plain_dense_pytorch(tmp_path, monkeypatch, seed, rare_below, chosen):
    count_as_rare(monkeypatch, rare_below)
    dataset = load_dataset(write_rows(tmp_path / "t.csv", small_rows(90, seed)))
    assert_equals_dense(dataset, Settings(epochs=3, seed=seed, **chosen))


@pytest.mark.parametrize(
    ("rare_below", "weight_decay"), [(0, 0.5), (0.25, 0), (0.25, 40), (9, 900)]
)
def test_a_first_layer_of_several_blocks_equals_dense_too(
    tmp_path, monkeypatch, rare_below, weight_decay
):
    monkeypatch.setattr("ticketlab.core.training.fast.sparse._NUMBERS_AT_ONCE", 500)
    count_as_rare(monkeypatch, rare_below)
    dataset = load_dataset(write_rows(tmp_path / "t.csv", large_rows(300, columns=600, words=9)))
    assert_equals_dense(
        dataset, Settings(hidden=21, weight_decay=weight_decay, batch_size=4, epochs=3)
    )


@given(
    earlier=st.sampled_from([0, 1, 4, 13, 27, 86, 135, 264, 3000]),
    idle=st.sampled_from([0, 1, 2, 9, 60, 700]),
    weight_decay=st.sampled_from([0, 0.05, 5, 50]),
)
def test_idle_steps_in_one_go_equal_torchs_one_by_one(earlier, idle, weight_decay):
    idle = min([idle, *(stop - earlier - 2 for stop in NEVER_IDLE if stop > earlier + 1)])
    gradient = torch.logspace(-12, 0, 49)  # from where eps is everything to where it is nothing
    theirs = torch.zeros(49, dtype=torch.float64)
    as_in_float32 = (1 - float(np.float32(1 - 0.001 * weight_decay))) / 0.001
    one_by_one = torch.optim.AdamW([theirs], 0.001, weight_decay=as_in_float32)
    one_by_one.state[theirs] = {
        "step": torch.tensor(float(earlier)),
        "exp_avg": gradient.double() / 5,
        "exp_avg_sq": gradient.double() ** 2 * (1 - 0.999**earlier),
    }
    memory = [one_by_one.state[theirs][name] for name in ("exp_avg", "exp_avg_sq")]
    ours = torch.stack([theirs, *memory]).float()
    for step in range(idle + 1):
        theirs.grad = gradient.double() * (step == 0)
        one_by_one.step()

    adamw = AdamW(0.001, weight_decay)
    for _ in range(earlier + 1):
        adamw.next_step()
    before, after = map(torch.from_numpy, adamw.with_idle_steps(np.array([idle])))
    weights, means, squares = ours.mul_(before)
    adamw.update([weights], [gradient * before[1]], [means], [squares])
    weights, *our_memory = ours.mul_(after).double()
    torch.testing.assert_close(our_memory, memory, rtol=1e-4, atol=1e-37)
    torch.testing.assert_close(weights, theirs, rtol=1 / 2000, atol=0)
    torch.testing.assert_close(weights[[0, -1]], theirs[[0, -1]], rtol=1e-6, atol=0)


def test_only_a_router_larger_than_the_lessons_has_rare_columns():
    corpus = corpus_of(load_dataset(), Settings())
    assert not rare_columns(corpus, Settings()).any()
    assert 0.5 < rare_columns(corpus, Settings(hidden=2048)).mean() < 1


def test_a_router_with_rare_columns_is_stored_in_column_order(dataset, store, monkeypatch):
    count_as_rare(monkeypatch, 3)
    best = finish(dataset, store=store).history.best
    valid = corpus_of(dataset, QUICK).valid
    assert measure(load_router(saved=store.root).model, valid).mean_loss == best.valid_loss


@pytest.mark.parametrize("rare_below", [0, 0.25])
@pytest.mark.parametrize("hidden", [512, 333])
def test_the_number_of_threads_changes_no_figure(tmp_path, monkeypatch, hidden, rare_below):
    count_as_rare(monkeypatch, rare_below)
    monkeypatch.setattr(SpareCores, "threads", lambda cores: cores._threads)
    dataset = load_dataset(write_rows(tmp_path / "t.csv", large_rows(900, columns=4000)))
    one, three = (finish(dataset, Settings(hidden=hidden, epochs=2), threads=n) for n in (1, 3))
    assert one.history == three.history
    torch.testing.assert_close(one.kept.arrays(), three.kept.arrays(), atol=0, rtol=0)


@pytest.mark.parametrize(("shared", "least", "most"), [(0.6, 0.99, 1), (20, 0, 0.01)])
def test_a_second_thread_is_used_only_while_it_pays(shared, least, most):
    cores, used = SpareCores(2), []
    for _ in range(3000):
        used.append(cores.threads() > 1)
        cores.took(shared if used[-1] else 1)
    assert least <= np.mean(used) <= most


def test_a_second_thread_is_kept_when_the_whole_machine_slows_down():
    cores, used = SpareCores(2), []
    for step in range(3000):
        used.append(cores.threads() > 1)
        cores.took((0.8 if used[-1] else 1) * (1 if step < 100 else 2))
    assert np.mean(used) > 0.98


@pytest.mark.parametrize("controls", [{"dropout": 0.5}, {"dropout": 0, "word_dropout": 0.3}])
def test_train_and_eval_switch_the_dropout(dataset, controls):
    corpus = corpus_of(dataset)
    router = new_network(len(corpus.vocabulary), 3, QUICK.changed(controls))
    counts = corpus.valid.counts
    assert not torch.equal(router.train()(counts), router(counts))
    assert torch.equal(router.eval()(counts), router(counts))


def test_looking_never_changes_a_run_and_a_run_leaves_torchs_own_stream_alone(dataset):
    before, run = torch.get_rng_state(), Run(dataset, QUICK)
    for state in run.epochs():
        Questioner(state.kept).ask("late parcel", 5, train_mode=True)
    assert torch.equal(before, torch.get_rng_state())
    assert state.history == finish(dataset).history


def test_an_epoch_trained_ahead_does_not_count(dataset, store):
    with Run(dataset, QUICK, store) as run:
        first = run.step()
        run.train_ahead()
        assert run.state is first
    stored = store.find()
    assert len(stored.history) == 1
    assert {f.name for f in stored.folder.iterdir()} == {
        ".lock", "epochs.jsonl", "run.json", "vocabulary.json", "weights-1.safetensors",
    }  # fmt: skip


def test_the_kept_router_is_the_best_epochs_however_the_run_ends(dataset):
    stopped = finish(dataset)
    best = stopped.history.best.epoch
    assert (stopped.history.ending, len(stopped.history)) == (Ending.PATIENCE, best + 3)
    for epochs in best, best + 1:
        cut_short = finish(dataset, QUICK.changed({"epochs": epochs}))
        torch.testing.assert_close(cut_short.kept.arrays(), stopped.kept.arrays(), atol=0, rtol=0)


def test_the_test_set_has_no_part_in_training(folder, dataset):
    write_rows(folder / "test.csv", small_rows(33, seed=9))
    assert finish(load_dataset(folder)).history == finish(dataset).history


@pytest.mark.parametrize("rare_below", [0, 3])
def test_a_diverged_run_ends_and_says_so(dataset, monkeypatch, rare_below):
    count_as_rare(monkeypatch, rare_below)
    state = finish(dataset, QUICK.changed({"lr": 1e30}))
    assert (state.history.ending, state.kept) == (Ending.DIVERGED, None)
    assert math.isnan(state.history.last.valid_loss)
    assert state.history.last.valid_acc == 0


def test_a_router_over_the_memory_limit_is_refused_until_it_is_lifted(dataset, monkeypatch):
    with pytest.raises(LabError, match="TICKETLAB_MEMORY_GB"):
        Run(dataset, Settings(hidden=10**8))
    monkeypatch.setenv("TICKETLAB_MEMORY_GB", "0.0001")
    with pytest.raises(LabError, match=r"limit is 0\.0001 GB"):
        Run(dataset, QUICK)
