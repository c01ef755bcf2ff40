import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ticketlab.core.comparing.turns import CoreBudget, Turns


def cores_taken(budget, free_cores, seconds):
    """The mean, on a machine that can give so many."""
    taken = []
    for _ in range(2 * seconds):
        taken.append(budget.cores)
        budget.note(0.5, 0.5 * min(0.95 * budget.cores, free_cores))
    return sum(taken) / len(taken)


@pytest.mark.parametrize(("free", "taken"), [(0.3, 1), (1, 1), (1.33, 1), (2, 2), (3, 3), (64, 4)])
def test_runs_take_only_the_cores_that_are_free(free, taken):
    assert cores_taken(CoreBudget(4), free, seconds=300) == pytest.approx(taken, abs=0.06)


def test_a_core_is_taken_again_once_the_crowd_has_gone():
    budget = CoreBudget(2)
    cores_taken(budget, 1, seconds=300)
    cores_taken(budget, 2, seconds=17)
    assert cores_taken(budget, 2, seconds=10) == 2


def test_only_the_last_three_runs_share_two_cores():
    assert [Turns(2).room(unfinished) for unfinished in (5, 4, 3, 2)] == [2, 2, 3, 2]
    assert Turns(1).room(2) == 1


@pytest.mark.parametrize(("gigabytes", "together"), [(0.1, 2), (1.5, 1)])
def test_no_more_runs_compute_than_cores_and_memory_allow(gigabytes, together):
    turns, computing, counts, start = Turns(2), set(), [], threading.Barrier(3)

    def run(name):
        start.wait()
        with turns.joined(gigabytes):
            for _ in range(10):
                computing.add(name)
                time.sleep(0.005)
                counts.append(len(computing))
                computing.remove(name)
                turns.after_epoch()

    with ThreadPoolExecutor(3) as executor:
        list(executor.map(run, "abc"))
    assert (len(counts), max(counts)) == (30, together)


@pytest.mark.parametrize(("gigabytes", "second_joins"), [(0.1, True), (0.3, False)])
def test_only_small_runs_are_held_in_memory_without_a_core(gigabytes, second_joins):
    turns, joined = Turns(1), threading.Event()

    def second():
        with turns.joined(gigabytes):
            joined.set()

    thread = threading.Thread(target=second)
    with turns.joined(gigabytes):
        thread.start()
        time.sleep(0.2)
        turns.after_epoch()
        assert joined.is_set() is second_joins
    thread.join()
    assert joined.is_set()
