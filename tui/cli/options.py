"""Options that several subcommands share. Each turns its flags into one value."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

import click

from ticketlab.core.settings import SETTINGS, Settings
from ticketlab.core.storage.store import SAVED_VARIABLE, Store
from ticketlab.core.system.limits import DEFAULT_THREADS
from ticketlab.core.tickets import BUNDLED, Source

Command = Callable[..., Any]


def reading_options(command: Command) -> Command:
    """Passes `how`: a source that has no place yet."""

    @click.option("--text-column", metavar="NAME", multiple=True, help="Repeat it to join columns.")
    @click.option("--no-header", is_flag=True, help="The first row is a ticket. Columns are 1, 2…")
    @click.option("--encoding", metavar="NAME", help="Such as cp1250.  [default: detected]")
    @wraps(command)
    def with_how(
        text_column: tuple[str, ...], no_header: bool, encoding: str | None, **rest: Any
    ) -> Any:
        how = Source(text_columns=text_column, encoding=encoding, no_header=no_header)
        return command(how=how, **rest)

    return with_how


def source_options(command: Command) -> Command:
    """Passes `source`, which is None if no flag was given."""

    @click.option(
        "--data",
        metavar="D",
        type=click.Path(readable=False),
        help="A file, a folder, or a set's name.  [default: the bundled tickets]",
    )
    @click.option("--label-column", metavar="NAME", help="The column with each ticket's team.")
    @reading_options
    @wraps(command)
    def with_source(data: str | None, label_column: str | None, how: Source, **rest: Any) -> Any:
        source = replace(how, place=BUNDLED if data is None else data, label_column=label_column)
        given = data is not None or source != Source()
        return command(source=source if given else None, **rest)

    return with_source


def settings_options(command: Command) -> Command:
    """Passes `changes`: the settings that were given, checked."""

    @wraps(command)
    def with_settings(**given: Any) -> Any:
        typed = {name: given.pop(name) for name in SETTINGS}
        changes = {name: SETTINGS[name].parse(v) for name, v in typed.items() if v is not None}
        return command(changes=changes, **given)

    decorated: Command = with_settings
    for name, setting in reversed(SETTINGS.items()):
        help = f"{setting.help}.  [default: {setting.show(getattr(Settings, name))}]"
        decorated = click.option(f"--{setting.flag}", metavar=setting.kind.placeholder, help=help)(
            decorated
        )
    return decorated


def _remember_saved(context: click.Context, _option: click.Parameter, folder: str | None) -> None:
    if folder:
        context.meta["saved"] = folder  # shared by nested commands, so it may come at any level


def current_store() -> Store:
    return Store.at(click.get_current_context().meta.get("saved"))


saved_option = click.option(
    "--saved",
    metavar="DIR",
    type=click.Path(readable=False),
    expose_value=False,
    callback=_remember_saved,
    help=f"Where runs live.  [default: ${SAVED_VARIABLE}, ./saved, or your data folder]",
)
threads_option = click.option(
    "--threads",
    metavar="N",
    type=click.IntRange(1, 256),
    default=DEFAULT_THREADS,
    show_default=True,
    help="The most to train with. It changes no figure.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
