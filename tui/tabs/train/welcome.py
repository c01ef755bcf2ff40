"""What the Train tab shows before the first epoch."""

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.text import Text

from ticketlab.tui.views.formatting import count
from ticketlab.tui.views.shapes import Fitted, panel

_WIDTH, _HEIGHT = 74, 14
_INTRO = Text.assemble(
    "A neural network, the router, will learn to send support tickets to the right team. If it "
    "trains for too long, it learns its tickets by heart and gets worse on new ones: that is ",
    ("overfitting", "title"),
    ". Watch its loss (how wrong it is) on new tickets: it falls, and then it turns upwards.",
)
# Not a chart: it shows no run, and the first frame must not wait for plotext.
_SKETCH = Text.from_markup(
    """\
[faint][muted]loss[/] │[/][valid] ⢸⡄                [muted]a sketch[/]                 ⣠⡴[/]
[faint]     │[/][valid]  ⠻⡆                                   ⣠⣤⠶⠛⠁   on new tickets[/]
[faint]     │[/][train] ⠸⡀[/][valid]⠛⢦                            ⣀⣤⠶⠞⠛⠁[/]
[faint]     │[/][train]  ⠐⡄[/][valid]⠘⠛⢦⣄                  ⣀⣠⣤⠶⠞⠛⠉[/] [title]overfitting[/]
[faint]     │[/][train]   ⠈⢄[/][valid]  ⠙⠳⢶⣤⣀⣀     ⣀⣀⣠⣤⡴⠶⠞⠛⠉⠁[/]
[faint]     │[/][train]    ⠈⠁⣀[/][valid]    ⠉⠉⠛⠛[/][good]●[/][valid]⠛⠛⠉⠉⠁[/]
[faint]     │[/][train]       ⠑ ⡀[/]   [good]best[/]
[faint]     │[/][train]         ⠈⠉⠐⠢⠄⠤⢄⢀⣀⡀⣀⣀⢀⣀⡀⣀⣀⢀⣀⡀⣀⣀⢀⣀⡀⣀⣀⢀⣀⡀⣀⣀⢀⣀⡀  on its own tickets[/]
[faint]     └──────────────────────────────────────────────[/] [muted]time in training[/]\
""",
    emoji=False,
)


def welcome_panel(patience: int) -> Panel:
    def draw(width: int, height: int) -> RenderableType:
        above, left = max(0, (height - _HEIGHT + 1) // 2), max(0, (width - _WIDTH) // 2)
        fits = width >= _WIDTH and height >= _HEIGHT
        return Padding(Group(_INTRO, "", _SKETCH if fits else ""), (above, left, 0, left))

    rule = f"Patience 0/{patience}: it stops after {count(patience, 'epoch')} with no lower loss"
    title = "Watch a network overfit, and learn to stop it"
    return panel(title, Fitted(draw), rule if patience else "Patience off")
