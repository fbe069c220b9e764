"""What a learner is given to see, with no features written for it."""

import pytest

from balance.runs.cell_spec import LoadedCell
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario
from balance.training.probe import Probe
from balance.training.samples import sample_positions


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "readings"),
    [
        ("courtship", ["view.hand_known(seat, move.amount)", "view.hand_known(seat, card)"]),
        ("courtship-by-moves", ["view.known(seat) == move.amount", "view.known(seat)"]),
    ],
)
def test_it_is_told_how_the_card_that_a_move_names_stands_to_those_seen(
    designs, uncompiled, game, readings
):
    cell = LoadedCell(make_plan(Scenario.checked({"game": game})).cell_specs[0])
    features = Probe(cell.game, cell.cards, sample_positions([cell], 2)).features()
    found = {each.reading for each in features.each}
    assert {*readings, "view.played(seat).count(move.amount)", "history.move(i)"} <= found
