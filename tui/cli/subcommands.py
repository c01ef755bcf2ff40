"""The subcommands by name. Each is imported only when it is used, so that `--help` is instant."""

import difflib
import inspect
import pkgutil

import click

# A command is the function of that name, in the module of that name. Its docstring follows this
# line in its own help.
SUMMARIES = {
    "resume": "Open the lab on a saved run.",
    "train": "Train a router without the screen.",
    "route": "Send tickets to teams with a saved router.",
    "test": "Measure a saved router on the test set, or on a file.",
    "runs": "List, show, export or delete saved runs, or set a threshold.",
    "compare": "Compare settings with each other and with a simple baseline.",
    "tune": "Search for the best settings, and save that router.",
    "code": "Write the router yourself in PyTorch, and have it checked.",
    "hand-in": "Write your answers to the guide to a file for your instructor.",
    "mark": "Mark a folder of hand-ins.",
    "suspects": "List the training tickets whose label is probably wrong.",
    "augment": "Write changed copies of the training tickets to a CSV file.",
    "data": "Look at a set of tickets, or download a public one.",
}


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in SUMMARIES and cmd_name not in self.commands:
            module = cmd_name.replace("-", "_")
            command = pkgutil.resolve_name(f"ticketlab.tui.cli.{module}:{module}")
            command.help = f"{SUMMARIES[cmd_name]}\n\n{inspect.cleandoc(command.help or '')}"
            self.add_command(command, cmd_name)
        return self.commands.get(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        for name in difflib.get_close_matches(args[0], SUMMARIES, n=1):
            self.get_command(ctx, name)  # click suggests only commands that it has loaded
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUMMARIES.items()))
