"""Run `pytest` in the game's folder. Add a test for each rule that is easy to get wrong."""

import balance


def test_a_gull_takes_no_more_than_the_rival_has():
    position = balance.start("my-game", players=2)
    me, rival = position.table.players
    me.hand.add(position.card("Gull"))
    me.points, rival.points = 0, 1

    position.apply("play Gull")
    position.apply("steal from seat 2")

    assert (me.points, rival.points) == (1, 0)


def test_everyone_has_a_turn_in_each_round():
    position = balance.start("my-game", players=3, set={"rounds": 4})
    while not position.is_over:
        position.apply(position.legal_moves()[0])
    assert position.turns == 12
