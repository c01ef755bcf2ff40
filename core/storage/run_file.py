"""run.json and epochs.jsonl, to bytes and back. saved/README.md lists their keys.

A later version may add settings, figures and keys without changing the format's number. Those
that are missing here get their defaults, and unknown ones are passed over.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from itertools import islice
from pathlib import Path
from typing import Any

from ticketlab.core.errors import LabError
from ticketlab.core.settings import SETTINGS, Settings
from ticketlab.core.storage.files import as_json
from ticketlab.core.storage.layout import CODE_FILE, EPOCHS_FILE, RUN_FILE, Unreadable, reading
from ticketlab.core.storage.origin import Origin, Sizes
from ticketlab.core.tickets import Source
from ticketlab.core.training.history import History, Record, whole_number
from ticketlab.core.training.student_code import StudentCode

FORMAT = 2


def run_json(history: History, origin: Origin) -> bytes:
    """Its size does not grow with the epochs, so it can be written again at every step."""
    settings, code = history.settings, origin.code
    changed = {setting.name for setting in settings.differences(Settings())}
    return as_json(
        {
            "format": FORMAT,
            "settings": asdict(settings),
            "defaults": [name for name in SETTINGS if name not in changed],
            **asdict(origin),
            "code": code and {"path": code.path, "sha256": code.digest},
            "epoch_count": len(history),
            "best_epoch": history.best_epoch,
            "stop_epoch": history.stop_epoch,
            "restored": history.restored and history.restored.to_json(),
            "carried_on": history.carried_on,
        }
    )


def epoch_lines(records: Iterable[Record]) -> bytes:
    return b"".join(as_json(record.to_json()) for record in records)


def first_epoch_lines(folder: Path, epochs: int) -> list[bytes]:
    """A line after these is an epoch that was trained ahead, and that nobody has asked for."""
    with (folder / EPOCHS_FILE).open("rb") as lines:
        return list(islice(lines, epochs))


@dataclass(frozen=True)
class RunFile:
    """What run.json says, checked."""

    folder: Path
    format: int
    settings: Settings
    unknown_settings: Mapping[str, object]  # that the run used, and this version does not know
    origin: Origin
    own_epochs: list[Any] | None  # format 1 has them here, and not in a file of their own
    epoch_count: int
    best_epoch: int | None
    stop_epoch: int | None
    restored: Record | None

    @classmethod
    def read(cls, folder: Path) -> "RunFile":
        with reading(folder / RUN_FILE) as file:
            stored = json.loads(file.read_bytes())
            format = whole_number(stored["format"], least=1)
            if format > FORMAT:
                raise Unreadable(folder, "from a newer ticketlab: upgrade to open it")
            if format == 1:
                stored = _from_format_1(stored)
            count = whole_number(stored["epoch_count"], least=1)
            best, stop = (
                None if stored[key] is None else whole_number(stored[key], 1, count)
                for key in ("best_epoch", "stop_epoch")
            )
            return cls(
                folder,
                format,
                *_settings(stored["settings"], stored.get("defaults", ())),
                _origin(stored, folder),
                own_epochs=stored["epochs"] if format == 1 else None,
                epoch_count=count,
                best_epoch=best,
                stop_epoch=stop,
                restored=Record.from_json(stored["restored"]) if stored.get("restored") else None,
            )

    @property
    def kept_epoch(self) -> int | None:
        """The one whose weights are stored."""
        return self.restored.epoch if self.restored else self.best_epoch

    def history(self) -> History:
        """With the best and the stop as they were decided then, whatever the rule is now."""
        with reading(self.folder / (RUN_FILE if self.own_epochs else EPOCHS_FILE)):
            count = self.epoch_count
            epochs = self.own_epochs or map(json.loads, first_epoch_lines(self.folder, count))
            records = list(map(Record.from_json, epochs))
            if len(records) < count or any(r.epoch != n for n, r in enumerate(records, 1)):
                raise ValueError("epochs are missing")
        records[-1] = replace(records[-1], waited=count - (self.best_epoch or 0))
        return History(self.settings, tuple(records), self.stop_epoch, self.restored)


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 did not store the stop. It came when `waited` first reached the patience."""
    patience, epochs = stored["settings"].get("patience", Settings.patience), stored["epochs"]
    stops = (epoch["epoch"] for epoch in epochs if 0 < patience <= epoch.get("waited", 0))
    return stored | {"epoch_count": len(epochs), "stop_epoch": next(stops, None)}


def _settings(
    stored: Mapping[str, Any], defaults: Iterable[str]
) -> tuple[Settings, dict[str, object]]:
    """The known ones, and the others. At its default, a new setting changes nothing."""
    known, unknown = {}, {}
    for name, value in stored.items():
        try:
            known[name] = SETTINGS[name].parse(value)
        except KeyError:
            if name not in defaults:
                unknown[name] = value
        except LabError:
            if not (isinstance(value, str) and isinstance(SETTINGS[name].default, str)):
                raise
            unknown[name] = value  # a choice that a later version has added
    return Settings().changed(known), unknown


def _origin(stored: Mapping[str, Any], folder: Path) -> Origin:
    names = {field.name for field in fields(Sizes)}
    sizes = Sizes(**{name: whole_number(n) for name, n in stored["sizes"].items() if name in names})
    source = Source.from_json(stored["source"])
    if not (sizes.train and sizes.valid and sizes.teams > 1) or "\0" in source.place:
        raise ValueError("no run has these tickets")
    return Origin(
        source,
        {name: str(fingerprint) for name, fingerprint in stored["files"].items()},
        sizes,
        whole_number(stored.get("threads", 1)),
        {name: str(version) for name, version in stored.get("versions", {}).items()},
        str(stored.get("tickets", "")),
        str(stored.get("computed_by", "")),
        _code(stored["code"], folder) if stored.get("code") else None,
    )


def _code(stored: Mapping[str, Any], folder: Path) -> StudentCode:
    path, sha256 = str(stored["path"]), stored["sha256"]
    with reading(folder / CODE_FILE) as file:
        code = StudentCode(path, file.read_bytes().decode())
        if code.digest != sha256:
            raise ValueError("not the code that was trained")
    return code
