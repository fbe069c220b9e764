"""How the time to read a log of real games grows with its length."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from balance.importers.playlogs.reading import read_log
from benchmarks.figures import Figure
from benchmarks.measuring import Bench, fresh_folder, process_seconds

_PLAYS, _TRIES = 3000, 5
_SCORES = [{"score": "12+9", "winner": True, "startPlayer": True}, {"score": "14"}]
_GEEK = '<play><item name="Pig"/><players><player score="21" win="1"/><player/></players></play>'
_FORMS: dict[str, Callable[[int], str]] = {
    "CSV": lambda plays: "Winner,First,P1,P2,Score 1,Score 2\n" + "Ann,Bo,Ann,Bo,12+9,14\n" * plays,
    "JSON": lambda plays: json.dumps(
        {
            "games": [{"id": 1, "name": "Pig"}],
            "plays": [{"gameRefId": 1, "playerScores": _SCORES}] * plays,
        }
    ),
    "XML": lambda plays: f"<plays>{_GEEK * plays}</plays>",
}


def measure(bench: Bench) -> Iterator[Figure]:
    path, plays = Path(fresh_folder(), "log"), bench.count(_PLAYS)

    def seconds(text: str) -> float:
        path.write_text(text)
        return min(process_seconds(read_log, path, ["Pig"]) for _ in range(_TRIES))

    for name, form in _FORMS.items():
        ratio = seconds(form(10 * plays)) / seconds(form(plays))
        yield Figure(f"{name} log: time for ten times the plays", ratio, at_most=11)
