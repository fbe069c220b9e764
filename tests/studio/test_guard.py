"""Who the server answers."""

import json
import socket

import psutil


def test_only_its_own_page_is_answered(sheet, serve):
    served, before = serve(), sheet.read_bytes()
    ask, token = served.request, served.query
    listening = [c for c in psutil.Process(served.process.pid).net_connections() if not c.raddr]
    assert [c.laddr.ip for c in listening] == ["127.0.0.1"]
    assert ask(f"/?{token}")[0] == ask(f"/?{token}", Host=f"localhost:{served.port}")[0] == 200
    for path in ("/", "/events", "/?token=", f"/?{token}x", "/?token=%C3%A9"):
        assert ask(path)[0] == 403
    edit = json.dumps({"cell": ["cards", "Hogs", "cost"], "text": "4"})
    assert ask("/do/edit", edit)[0] == 403
    for foreign in (
        {"Host": "games.example"},
        {"Origin": "http://games.example"},
        {"Origin": "null"},
    ):
        assert ask(f"/do/edit?{token}", edit, **foreign)[0] == 403
    assert ask(f"/do/edit?{token}", "", **{"Content-Length": "70000"})[0] == 413
    assert ask(f"/do/edit?{token}", "", **{"Transfer-Encoding": "chunked"})[0] == 411
    assert ask(f"/cards/farmers/cards.csv?{token}")[0] == ask(f"/do/close?{token}", "")[0] == 404
    for action, body, words in [
        ("edit", "[", "JSON"),
        ("edit", "[" * 5000, "JSON"),
        ("edit", '{"cell": 1, "text": "4"}', "cell"),
        ("edit", '{"cell": ["cards", "Yeti", "cost"], "text": "4"}', "cannot be edited"),
        ("open_game", '{"game": "../pig"}', "no game"),
        ("choose", '{"strategy": "../x.py"}', "no strategy"),
        ("choose", '{"players": 99}', "2 to 8 players"),
        ("go_back", '{"version": "../../cards"}', "no version"),
        ("begin", '{"study": "check"}', "study"),
        ("begin", '{"study": "suggest", "file": "scenarios/farmers.toml"}', "of a review"),
        ("begin", '{"study": "review", "file": "runs/a/b.toml"}', "of a review"),
        ("new_game", '{"name": "../up"}', "small letters"),
        ("report", '{"study": 0}', "no such study"),
        ("move", '{"step": 7, "move": "x"}', "moved on"),
    ]:
        status, answer = ask(f"/do/{action}?{token}", body)
        assert status == 400 and words in json.loads(answer)["error"], answer
    assert ask(f"/do/save?{token}", "")[0] == 200
    assert sheet.read_bytes() == before
    assert "Traceback" not in served.stop() and served.process.returncode == 0


def test_a_taken_port_and_a_missing_folder_are_refused(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = cli("studio", "--port", taken.getsockname()[1])
    assert refused.code == 2 and "cannot be used" in refused.err
    assert "no folder nowhere" in cli("studio", "nowhere").err
