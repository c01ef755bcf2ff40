import os
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from support.runs import json_lines, ticketlab
from support.samples import small_rows, write_rows
from ticketlab.core.errors import LabError
from ticketlab.core.reading.public import PUBLIC_SETS


@pytest.fixture
def mirror(monkeypatch):
    servers = []

    def serve(folder):
        server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("TICKETLAB_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize(
    ("name", "credit", "teams"), [("larkfield", "Nextia", 5), ("banking77", "PolyAI", 77)]
)
def test_a_public_set_is_credited_and_then_works_by_name(reference, mirror, name, credit, teams):
    mirror(reference)
    assert credit in ticketlab("data", "get", name).stdout
    assert len(json_lines("data", "show", name)[0]["teams"]) == teams


@pytest.mark.parametrize("cause", ["404", "SHA-256", "no connection"])
def test_a_failed_download_leaves_nothing_and_says_what_to_do(tmp_path, mirror, cause):
    (tmp_path / "web" / "larkfield").mkdir(parents=True)
    if cause == "SHA-256":
        (tmp_path / "web" / "larkfield" / "train.csv").write_text("text,team\n")
    server = mirror(tmp_path / "web")
    if cause == "no connection":
        server.shutdown()
        server.server_close()
    message = ticketlab("data", "get", "larkfield", status=2).stderr
    assert cause in message
    assert "TICKETLAB_MIRROR" in message
    assert list(PUBLIC_SETS["larkfield"].folder.glob("*")) == []
    assert "not downloaded" in ticketlab("train", "--data", "larkfield", status=2).stderr


@pytest.mark.parametrize("address", ["localhost/tickets", "/srv/tickets", "http://[x"])
def test_a_mirror_that_is_no_web_address_is_named_as_that(monkeypatch, address):
    monkeypatch.setenv("TICKETLAB_MIRROR", address)
    with pytest.raises(LabError, match="not a web address"):
        PUBLIC_SETS["larkfield"].download()


def test_an_unknown_server_is_named_as_that(tmp_path, mirror, monkeypatch):
    def unknown(*_):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    mirror(tmp_path)
    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    with pytest.raises(LabError, match="no server of that name"):
        PUBLIC_SETS["larkfield"].download()


def test_a_cache_that_cannot_be_written_is_named_as_that(tmp_path, mirror):
    mirror(tmp_path)
    (tmp_path / "home").write_text("a file, not a folder")
    with pytest.raises(LabError, match="Cannot write to the cache"):
        PUBLIC_SETS["larkfield"].download()


def test_a_web_server_can_read_the_downloaded_files(reference, mirror):
    mirror(reference)
    before = os.umask(0o022)
    try:
        PUBLIC_SETS["larkfield"].download()
    finally:
        os.umask(before)
    assert {f.stat().st_mode & 0o777 for f in PUBLIC_SETS["larkfield"].folder.iterdir()} == {0o644}


def test_data_show_names_the_encoding_and_keeps_long_teams_apart(tmp_path):
    rows = [(f"{'Catalogue > ' * 9}{team}", text) for text, team in small_rows()]
    file = write_rows(tmp_path / "a.csv", rows, header=None, encoding="cp850")
    flags = "--no-header --text-column 2 --label-column 1 --encoding cp850"
    shown = ticketlab("data", "show", file, *flags.split()).stdout
    assert "text from “2”, team from “1”, in cp850" in shown
    assert all(f"…{team} " in shown for team in ("billing", "repairs", "shipping"))
