"""The figures of every run that this code has trained, so that none is trained twice."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ticketlab.core.comparing.results import Baseline
from ticketlab.core.storage.files import write_atomically
from ticketlab.core.storage.origin import computed_by, identity
from ticketlab.core.storage.store import Store
from ticketlab.core.tickets import Dataset
from ticketlab.core.training.history import History, Record
from ticketlab.core.variants import Variant

_FOLDER = "comparisons"
_UNREADABLE = OSError, ValueError, LookupError, TypeError, OverflowError


class ResultCache:
    """What cannot be read is worked out again. What cannot be written is told in `problem`.

    It writes nothing for a student's code, of which each edit would leave another file.
    """

    def __init__(self, store: Store, dataset: Dataset) -> None:
        self._store, self._dataset = store, dataset
        self.problem: str | None = None

    def history(self, run: Variant) -> History:
        """As many of the run's epochs as a comparison or a stored run has, also past its stop."""
        stored = self._store.histories(self._dataset, run.settings, run.copies, run.code)
        if run.code:
            return next((h for h in stored if h.settings == run.settings), History(run.settings))
        return run.part_of(max([self._compared(run), *stored], key=len))

    def keep_history(self, run: Variant, history: History) -> None:
        if not run.code and len(history) > len(self._compared(run)):
            self._write(self._name(run), [record.to_json() for record in history.records])

    def baselines(self) -> list[Baseline]:
        with suppress(*_UNREADABLE):
            return [
                Baseline(float(b["valid_loss"]), float(b["valid_acc"]), int(b["wrong"]), b["name"])
                for b in self._read(self._baselines_name)
            ]
        return []

    def keep_baselines(self, baselines: Sequence[Baseline]) -> None:
        self._write(self._baselines_name, [asdict(baseline) for baseline in baselines])

    def _compared(self, run: Variant) -> History:
        with suppress(*_UNREADABLE):
            records = tuple(map(Record.from_json, self._read(self._name(run))))
            if all(r.epoch == n and 0 <= r.waited <= n for n, r in enumerate(records, 1)):
                return History(run.endless.settings, records)
        return History(run.endless.settings)

    def _name(self, run: Variant) -> str:
        tickets_and_settings = identity(self._dataset, run.endless.settings, run.copies)
        return _digest(computed_by(), tickets_and_settings, sorted(self._dataset.planted))

    @cached_property
    def _baselines_name(self) -> str:
        code = Path(__file__).with_name("baseline.py").read_text(encoding="utf-8")
        made_by = computed_by(), code, version("scikit-learn")
        return f"baselines-{_digest(*made_by, self._dataset.fingerprint)}"

    def _read(self, name: str) -> Any:
        return json.loads((self._store.root / f".{_FOLDER}" / f"{name}.json").read_bytes())

    def _write(self, name: str, content: object) -> None:
        try:
            path = self._store.side_folder(_FOLDER) / f"{name}.json"
            write_atomically(path, json.dumps(content).encode())
        except OSError as error:
            self.problem = f"Not saved: {error.strerror} in {self._store.root}."


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
