"""Which guide file the lab had open, so that `resume` and `hand-in` need not be told again."""

import json
from contextlib import suppress
from pathlib import Path

from ticketlab.core.storage.files import as_json, write_atomically
from ticketlab.core.storage.store import LAST, Store

FOLDER = "guide"  # beside the runs; it holds the answers too
_FILE = "used"
_BUILT_IN = ""


def remember_guide(store: Store, guide: Path | None, run_id: str | None) -> None:
    """As the last one, and as this run's. With the built-in guide alone, nothing is written."""
    known = _read(store)
    updated = known | dict.fromkeys([LAST, run_id or LAST], str(guide or _BUILT_IN))
    if updated != known and (guide or known):
        with suppress(OSError):  # the lab says so when it cannot save runs or answers
            write_atomically(store.side_folder(FOLDER) / _FILE, as_json(updated))


def remembered_guide(store: Store, run_id: str = LAST) -> Path | None:
    """The one that the run was trained with or, for a run from outside the lab, the last one."""
    known = _read(store)
    path = known.get(run_id, known.get(LAST))
    return Path(path) if path else None


def _read(store: Store) -> dict[str, str]:
    with suppress(OSError, ValueError, AttributeError):
        stored = json.loads((store.root / f".{FOLDER}" / _FILE).read_bytes())
        return {run: path for run, path in stored.items() if isinstance(path, str)}
    return {}
