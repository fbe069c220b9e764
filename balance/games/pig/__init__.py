"""Pig: roll one die as often as you dare. Small enough to have exact answers."""

from balance.games.pig import rules
from balance.games.pig.rules import Event, Kind, Move, Rules, Settings, Table, View
from balance.kit import Game, Handicap

GAME = Game(
    name="pig",
    title="Pig",
    summary="Roll a die to build a turn total. Hold to bank it; a 1 loses it.",
    max_players=8,
    settings=Settings,
    rules=Rules,
    table=Table,
    view=View,
    move=Move,
    prepare=rules.prepare,
    setup=rules.setup,
    legal_moves=rules.legal_moves,
    apply=rules.apply,
    score=rules.score,
    nothing_hidden=True,
    story={
        Event.ROLLS: "{seat} rolls {amount}, making {other}.",
        Event.BUSTS: "{seat} rolls 1 and loses {amount}.",
        Event.HOLDS: "{seat} holds and banks {amount}.",
    },
    move_words={Kind.HOLD: "hold", Kind.ROLL: "roll"},
    handicap=Handicap("start_points", "starting point"),
    modes=((3, {"target_points": 30, "start_points": [0, 5, 10]}),),
)

__all__ = ["GAME", "Kind", "Move", "View"]
