"""The one pass over a log, against counting in plain Python."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance.engine.log_summary import Sum, summarise
from balance.engine.loop import Column
from balance.engine.simulator import Simulator
from balance.engine.verify.conformance import play_at_random
from balance.errors import RunFailed
from balance.games import find_game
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


def summary_of(games):
    log = [entry for game in games for entry in [(Milestone.GAME, 0, 0, 0, 0), *game]]
    results = np.zeros((Column.FIRST_METRIC, len(games), PLAYERS))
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


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("name", ["pig", "bazaar"])
def test_scores_are_kept_at_the_start_after_whole_rounds_and_at_the_end(name, bazaar):
    game = find_game(name).load()
    rules = game.make_rules(game.make_setup(["random"] * PLAYERS, {"max_turns": 7}))
    played = play_at_random(Simulator(game), rules, 2, logged=True)
    second = played.log[np.flatnonzero(played.log[:, 0] == Milestone.GAME)[1] :].tolist()
    after = {e[4]: e[3] for e in second if e[:2] == [Milestone.SCORE, 1]}
    rows = summarise(played, 5, PLAYS, SUMS).scores.T.tolist()
    expected = [[1, number, 1, after[turn]] for number, turn in enumerate((0, 3, 6, 7))]
    assert [row for row in rows if row[0] == row[2] == 1] == expected


@pytest.mark.parametrize("seat", [-1, PLAYERS])
def test_a_play_at_an_empty_seat_is_refused(seat):
    with pytest.raises(RunFailed, match="where nobody sits"):
        summary_of([[(2, seat, 1, 0, 0)]])
