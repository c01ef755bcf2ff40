import csv

from click.testing import CliRunner

from support.samples import small_rows, write_rows
from ticketlab.tui.cli.suspects import suspects


def test_suspects_are_written_with_their_row_and_its_own_columns(tmp_path):
    rows = [
        [f"T{n}", text.replace(", ", ",\n"), team] for n, (text, team) in enumerate(small_rows())
    ]
    lines = [["Tickets, March"], [], ["Nr", "Details", "Team"], ["T", "", "billing"], [], *rows]
    file = write_rows(tmp_path / "a.csv", lines, header=None)
    done = CliRunner().invoke(suspects, ["--data", str(file), "--top", "9", "--out", "out.csv"])
    assert done.exit_code == 0, done.output
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as text:
        header, *written = csv.reader(text)
    assert header == ["file", "row", "suggested", "score", "Nr", "Details", "Team"]
    assert len(written) == 9
    for name, row, suggested, _, *own in written:
        assert (name, own) == ("a.csv", lines[int(row) - 1])
        assert suggested != own[-1]
