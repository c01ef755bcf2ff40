import re
from pathlib import Path

import pytest

from ticketlab.core.guide.checks import CHECKS
from ticketlab.core.settings import SETTINGS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("[ds]*/README.md")]


def test_the_api_examples_run(capsys):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    exec("\n".join(examples), {})
    assert "Routed(team='delivery'" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / file).read_text(), re.MULTILINE)
        assert not anchor or anchor in [h.lower().replace(" ", "-") for h in headings]


def test_every_setting_and_check_is_in_the_manual():
    commands, guide = ((ROOT / "docs" / name).read_text() for name in ("commands.md", "guide.md"))
    for setting in SETTINGS.values():
        assert f"| `--{setting.flag}` | {setting.show(setting.default)} |" in commands
    for name, check in CHECKS.items():
        outcomes = ", ".join(f"`{outcome}`" for outcome in check.outcomes)
        assert re.search(rf"\| `{name}` \|.*\| {outcomes} \|", guide)
