import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from support.runs import json_lines, ticketlab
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
