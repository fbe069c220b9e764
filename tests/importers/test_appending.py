"""Adding a game to a log that its owner has saved in their own way."""

import pytest

from balance.errors import BadInput
from balance.importers.playlogs.appending import append_play
from balance.importers.playlogs.reading import read_log

ROW = {
    "date": "2027-01-04",
    "players": 2,
    "winner": "1 2",
    "turns": 9,
    "score_1": -3,
    "score_2": -3,
    "score_3": "",
    "notes": "=you",
}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_row_goes_under_its_headings_and_every_other_byte_stays(write, encoding):
    theirs = "Caf\u00e9 nights\r\nNotes;Winner;Player count;Score 1;Score 2;Fun\r\nhi;2;2;5;7;9"
    append_play(path := write("log.csv", theirs.encode(encoding)), ROW)
    added = "\r\n'=you;1 2;2;-3;-3;;2027-01-04;9"
    assert path.read_bytes() == (theirs.replace("Fun", "Fun;date;turns") + added).encode(encoding)
    assert [each.scores for each in read_log(path, ["pig"]).plays] == [[5, 7], [-3, -3]]


@pytest.mark.parametrize("content", [b"P1,P2,winner,players\nAl,Bo,Al,2\n", b"PK\x03\x04", b"x"])
def test_a_log_of_another_kind_is_left_alone(write, content):
    with pytest.raises(BadInput, match=r"log\.csv is"):
        append_play(path := write("log.csv", content), ROW)
    assert path.read_bytes() == content
