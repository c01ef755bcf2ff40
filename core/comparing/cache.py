"""The figures of finished comparison runs, so that none is trained twice."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from ticketlab.core.comparing.results import Baseline
from ticketlab.core.storage.files import as_json, write_atomically
from ticketlab.core.storage.store import Store
from ticketlab.core.storage.stored import FORMAT, identity
from ticketlab.core.tickets import Dataset
from ticketlab.core.training.history import History, Record
from ticketlab.core.variants import Variant

_FOLDER = "comparisons"
_UNREADABLE = OSError, ValueError, LookupError, TypeError


class ResultCache:
    """What cannot be read is worked out again. What cannot be written is told in `problem`."""

    def __init__(self, store: Store, dataset: Dataset) -> None:
        self._store, self._dataset = store, dataset
        self.problem: str | None = None

    def history(self, variant: Variant) -> History | None:
        with suppress(*_UNREADABLE):
            epochs = self._read(self._name(variant))["epochs"]
            history = History(variant.settings, tuple(map(Record.from_json, epochs)))
            return history if history.ending else None
        return None

    def keep_history(self, variant: Variant, history: History) -> None:
        epochs = [record.to_json() for record in history.records]
        self._write(self._name(variant), settings=asdict(variant.settings), epochs=epochs)

    def baseline(self) -> Baseline | None:
        with suppress(*_UNREADABLE):
            return Baseline(**self._read(f"baseline-{self._dataset.fingerprint}")["baseline"])
        return None

    def keep_baseline(self, baseline: Baseline) -> None:
        self._write(f"baseline-{self._dataset.fingerprint}", baseline=asdict(baseline))

    def _name(self, variant: Variant) -> str:
        return identity(self._dataset, variant.settings, variant.copies)[:32]

    def _read(self, name: str) -> Any:
        stored = json.loads((self._store.root / f".{_FOLDER}" / f"{name}.json").read_bytes())
        return stored if stored["format"] == FORMAT else None

    def _write(self, name: str, **content: object) -> None:
        try:
            path = self._store.side_folder(_FOLDER) / f"{name}.json"
            write_atomically(path, as_json({"format": FORMAT, **content}))
        except OSError as error:
            self.problem = f"Not saved: {error.strerror} in {self._store.root}."
