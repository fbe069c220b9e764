"""The one pass over a log, against counting in plain Python."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance.engine.log_summary import Sum, summarise
from balance.engine.loop import Column
from balance.errors import RunFailed
from balance.kit.state import Milestone

CARDS, PLAYERS = 4, 3
PLAYS = (2, 900)
SUMS = [Sum((2, 2, 5)), Sum((5, 900), of_amounts=True), Sum(())]
EVENT = st.tuples(
    st.sampled_from([0, 2, 3, 5, 900, 901]),
    st.integers(0, PLAYERS - 1),
    st.integers(-1, CARDS + 1),
    st.integers(-3, 3),
    st.just(0),
)


def summary_of(games, turns=0):
    log = [entry for game in games for entry in [(Milestone.GAME, 0, 0, 0, 0), *game]]
    results = np.zeros((Column.FIRST_METRIC, len(games), PLAYERS))
    results[Column.TURNS] = turns
    played = SimpleNamespace(log=np.array(log, np.int64), results=results)
    return summarise(played, CARDS, PLAYS, SUMS)


@given(st.lists(st.lists(EVENT, max_size=30), min_size=1, max_size=4))
def test_each_card_of_each_game_has_its_own_sums(games):
    expected = []
    for game, entries in enumerate(games):
        for card in range(1, CARDS + 1):
            own = [entry for entry in entries if entry[2] == card]
            times = Counter(entry[0] for entry in own)
            seats = sum(1 << seat for seat in {e[1] for e in own if e[0] in PLAYS})
            sums = [times[2] + times[5], sum(e[3] for e in own if e[0] in (5, 900)), 0]
            expected += [[game, card, seats, *sums]] if seats or any(sums) else []
    assert summary_of(games).cards.T.tolist() == expected


def test_scores_are_kept_at_the_start_after_whole_rounds_and_at_the_end():
    scores = [(Milestone.SCORE, 1, 0, 10 * turn, turn) for turn in range(8)]
    rows = summary_of([[], scores], turns=7).scores.T.tolist()
    assert rows == [[1, 0, 1, 0], [1, 1, 1, 30], [1, 2, 1, 60], [1, 3, 1, 70]]


@pytest.mark.parametrize("seat", [-1, PLAYERS])
def test_a_play_at_an_empty_seat_is_refused(seat):
    with pytest.raises(RunFailed, match="where nobody sits"):
        summary_of([[(2, seat, 1, 0, 0)]])
