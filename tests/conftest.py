import json

import pytest
from hypothesis import HealthCheck, settings

from support.samples import REFERENCE, write_folder
from ticketlab.core.reading.load import load_dataset
from ticketlab.core.storage.store import Store

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    """No test sees the user's runs, downloads or working folder."""
    for name in "XDG_CACHE_HOME", "XDG_DATA_HOME", "HOME":
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in (
        "TICKETLAB_GUIDE",
        "TICKETLAB_MEMORY_GB",
        "TICKETLAB_MIRROR",
        "NO_COLOR",
        "FORCE_COLOR",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TICKETLAB_SAVED", str(tmp_path / "saved"))
    monkeypatch.chdir(tmp_path)
    return Store.at()


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "shop")


@pytest.fixture
def dataset(folder):
    return load_dataset(folder)


@pytest.fixture(scope="session")
def reference():
    if not (REFERENCE / "larkfield-expected.json").is_file():
        pytest.skip(f"the reference data is not in {REFERENCE}; set TICKETLAB_REFERENCE")
    return REFERENCE


@pytest.fixture(scope="session")
def expected(reference):
    return json.loads((reference / "larkfield-expected.json").read_text())


@pytest.fixture(scope="session")
def larkfield(reference):
    return load_dataset(reference / "larkfield")
