"""Pig: roll one die as often as you dare. Small enough to have exact answers."""

from balance.games.pig import at_table, rules
from balance.games.pig.rules import Kind, Move, Rules, Settings, Table, View
from balance.kit import Game, Handicap

GAME = Game(
    name="pig",
    summary="Roll a die to build a turn total. Hold to bank it; a 1 loses it.",
    max_players=8,
    settings=Settings,
    rules=Rules,
    table=Table,
    view=View,
    move=Move,
    prepare=rules.prepare,
    setup=rules.setup,
    turn=rules.turn,
    score=rules.score,
    story={},
    move_words={Kind.HOLD: "hold", Kind.ROLL: "roll"},
    show=at_table.show,
    goal=at_table.goal,
    explain=at_table.explain,
    handicap=Handicap("start_points", "starting point"),
    modes=((3, {"target_points": 30, "start_points": [0, 5, 10]}),),
)

__all__ = ["GAME", "Kind", "Move", "View"]
