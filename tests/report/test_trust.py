"""Each sentence on how far a learned player can be believed, with figures that must change it."""

import pytest

from balance.report.trust import trust_in
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario
from balance.runs.storage.manifest import LearnedInfo, Taken


def said(low=None, high=None, games=90_000, **facts):
    manifest = make_plan(Scenario.checked({"game": "pig"})).manifest
    taken = None
    if low is not None:
        figures = {"value": (low + high) / 2, "low": low, "high": high}
        taken = Taken(games=games, players=2, unit=1, is_current=True, **figures)
    usual = {"name": "bot", "games": 1, "mixes": False, "was_improving": False, "best_reply": taken}
    manifest.learned[manifest.cells[0].lineup[0].hash] = LearnedInfo(**usual | facts)
    return " ".join(trust_in(manifest))


@pytest.mark.parametrize(
    ("low", "high", "start"),
    [
        (None, None, "Nobody has measured how far bot"),
        (-0.01, 0.02, "No easy way to do better than bot was found"),
        (-0.01, 0.09, "There were too few games"),
        (0.01, 0.09, "It is possible to do better than bot"),
        (0.11, 0.19, "It is easy to do better than bot"),
    ],
)
def test_the_verdict_follows_the_interval(low, high, start):
    assert said(low, high).startswith(start)


def test_it_gives_the_figure_and_only_what_else_is_so():
    assert said(0.11, 0.19).endswith("gained +15.0 wins in 100 games (+11.0 to +19.0).")
    assert said(0, 0.01, games=900).startswith("A short try")
    assert said(-0.02, -0.01).startswith("A short try")
    assert "still improving" in said(0, 0.01, was_improving=True)
    assert "does not see view.suits, which" in said(0, 0.01, blind_to=["view.suits"])
    fresh = {"caught_up_from": "0" * 16, "changes": ["the rules have changed"]}
    assert said(**fresh, games_catching_up=70).endswith("first practised for 70 games.")
    assert said(**fresh).endswith("made it no better.")
