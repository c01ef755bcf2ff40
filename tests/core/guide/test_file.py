import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.walk import GOAL, OLD_TASK, WRITTEN, write_guide
from ticketlab.core.errors import LabError
from ticketlab.core.exercises.catalogue import CHECK_NAMES
from ticketlab.core.guide.checks import CHECKS
from ticketlab.core.guide.file import BUILT_IN, read_guide
from ticketlab.core.guide.goal import TaskGoal
from ticketlab.core.guide.summary import RunSummary


def test_the_built_in_guide_uses_every_check_and_offers_every_outcome():
    tasks = read_guide().tasks
    assert {task.check for task in tasks} == {*CHECKS, "goal", "written", "code", "read"}
    for task in tasks:
        if task.choices:
            assert set(CHECKS[task.check].outcomes) <= task.choices.keys()


def test_the_tasks_of_the_first_release_keep_their_ids_and_so_their_answers():
    old = "overfit gap sure stopping dropout train-mode decay seeds baseline augment test"
    assert {task.id for task in read_guide().tasks} >= set(old.split())


def test_a_guide_in_the_first_releases_format_still_loads():
    [task] = read_guide(write_guide(OLD_TASK)).tasks
    assert (task.check, task.points, task.settings) == ("gap", 1, {"dropout": 0, "patience": 0})


def test_open_tasks_need_only_an_id_a_title_and_an_intro():
    code = '[[task]]\nid = "c"\ntitle = "C"\nintro = "Write it."\ncheck = "code"\npoints = 2.5\n'
    guide = read_guide(write_guide(GOAL, WRITTEN, code))
    assert (guide.tasks[2].checks, guide.tasks[2].tab) == (CHECK_NAMES, "Code")
    assert guide.most_points == 2 + 1 + 2.5


def test_a_task_can_take_its_keys_from_an_earlier_one():
    first, second = read_guide(
        write_guide(GOAL, '[[task]]\nid = "more"\nlike = "low"\ngoal = "wrong < 3"')
    ).tasks
    assert (second.id, second.title, second.goal.text) == ("more", first.title, "wrong < 3")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('id = "gap"', "id = gap", "not valid TOML"),
        ('id = "gap"', 'id = "overfit"', "task 2 (overfit): the id 'overfit' is taken"),
        ('id = "gap"', "", "task 2: id is missing"),
        ('check = "gap"', 'check = "gaps"', "no check 'gaps'. Do you mean gap?"),
        ('title = "Between the two curves"', "", "task 2 (gap): title is missing"),
        ('title = "Between the two curves"', "title = 3", "title must be text"),
        ('question = "When does the gap start to grow?"', "", "(gap): question is missing"),
        ('view = "Gap"', 'veiw = "Gap"', "no key 'veiw'. Do you mean view?"),
        ('view = "Gap"', 'goal = "gap < 1"', 'goal is only for check = "goal"'),
        ("{opens}", "{opening}", "explain.before: there is no figure 'opening'"),
        ("{opens}", "{opens", "explain.before: write a figure as {name}"),
        ("explain.after", "explain.later", "explain lacks after"),
        ("dropout = 0.5", "dropout = 5", "(train-mode): settings: dropout must be"),
        ("dropout = 0.5", "drop = 0.5", "no setting 'drop'. Do you mean dropout?"),
        ("points = 3", "points = -1", "(challenge): points must be 0 or more"),
        ("points = 3", "points = nan", "points must be 0 or more"),
        ("points = 3", "points = true", "points must be a number"),
        ('goal = "valid_loss < 0.3"', "", "(challenge): goal is missing"),
        ("valid_loss < 0.3", "test_acc > 0.9", "goal: there is no figure or setting 'test_acc'"),
        ("valid_loss < 0.3", "valid_acc > 90", "Write 0.95, or 95%"),
        ("valid_loss < 0.3", "print(1) < 2", "goal: 'print(1) < 2' is not a name"),
        ('"restores"]', '"restore"]', "checks: there is no check of code 'restore'"),
        ("[2, 8, 64, 512]", "[2]", "two or more values of hidden"),
        ("[2, 8, 64, 512]", "[2, 0]", "values: hidden must be"),
        ('like = "run-a"', 'like = "run-z"', "no earlier task"),
        ("# The built-in", '[class]\nseed = "mine"\n#', "[class]: seed must be a whole number, or"),
        ("# The built-in", "[class]\nhiden = 3\n#", "[class]: there is no setting 'hiden'"),
        ("# The built-in", "[class]\ndata = 3\n#", "[class]: data must be text"),
        ("# The built-in", "[clas]\nhidden = 3\n#", "no table 'clas'. Do you mean class?"),
    ],
)
def test_a_mistake_is_named_by_its_task_and_key(old, new, cause):
    with pytest.raises(LabError, match=re.escape(cause)):
        read_guide(write_guide(BUILT_IN.read_text().replace(old, new)))


@given(
    st.sampled_from(["id", "title", "check", "goal", "settings", "choices", "explain", "like"]),
    st.sampled_from(["1", '""', '"{"', "[]", "[[1]]", "{}", "{ a = [] }", "true", "1979-05-27"]),
    st.sampled_from([GOAL, OLD_TASK]),
)
def test_no_value_in_a_guide_gives_a_python_error(key, value, task):
    lines = [line for line in task.splitlines() if not line.startswith(key)]
    try:
        assert read_guide(write_guide("\n".join([*lines, f"{key} = {value}"]))).tasks
    except LabError as error:
        assert "task 1" in str(error)


def test_a_class_sets_tickets_settings_and_a_seed_for_each_user(folder, monkeypatch):
    path = write_guide('[class]\ndata = "shop"\nweight-decay = 2\nseed = "user"', GOAL).resolve()
    monkeypatch.chdir("/")
    guide, seeds = read_guide(path), []
    assert (guide.source.place, guide.own_settings.weight_decay) == (str(folder), 2)
    for login in "ana", "ben", "ana":
        monkeypatch.setenv("LOGNAME", login)
        seeds.append(guide.own_settings.seed)
    assert seeds[0] == seeds[2] != seeds[1]


@pytest.mark.parametrize(
    ("goal", "met"),
    [
        ("valid_loss < 0.2", False),
        ("valid_loss<=.2", True),
        ("valid_acc >= 95% and hidden <= 16", True),
        ("valid_acc >= 95% and hidden < 16", False),
        ("gap > -1e-2", True),
        ("sure_when_wrong < 1", False),
        ("sure_when_wrong > 0", False),
    ],
)
def test_a_goal_is_judged_on_figures_and_settings(goal, met):
    kept = {"valid_loss": 0.2, "valid_acc": 0.95, "gap": 0.0, "sure_when_wrong": None}
    assert TaskGoal.parse(goal).is_met_by(RunSummary({"hidden": 16}, kept)) is met


@given(st.floats(0, 5), st.floats(0, 5), st.sampled_from(["<", "<=", ">", ">="]))
def test_a_goal_means_what_python_would_mean(value, limit, sign):
    goal = TaskGoal.parse(f"valid_loss {sign} {limit:.6f}")
    assert goal.is_met_by(RunSummary({}, {"valid_loss": value})) is eval(
        f"{value}{sign}{limit:.6f}"
    )
