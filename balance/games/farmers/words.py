"""How replays tell a game, and how moves are worded."""

from typing import Any

from balance.games.farmers.state import Event, Kind
from balance.kit import private

STORY: dict[int, str] = {
    Event.IS_DEALT: private("{seat} is dealt {card}."),
    Event.DRAWS: private("{seat} draws {card}.", others="{seat} draws a card."),
    Event.BUYS: "{seat} pays {amount} for an extra card.",
    Event.PLACES: "{seat} puts {card} on the farm for {amount} point{s}.",
    Event.PLAYS: "{seat} plays {card}.",
    Event.EARNS_OWN: "{seat} earns {amount} point{s}.",
    Event.EARNS_OTHERS: "{seat} earns {amount} point{s}.",
    Event.PAYS: "{seat} pays {amount} point{s}.",
    Event.LOSES: "{seat} loses {card}.",
    Event.DISCARDS: "{seat} discards {card}.",
    Event.SHEDS: "{seat} clears {card} off the farm.",
    Event.GAINS: "{seat} gains {amount} point{s} from {card}.",
    Event.STEALS: "{seat} steals {card} from {other_seat}.",
    Event.RECOVERS: "{seat} takes {card} back from the discards.",
    Event.DRAWS_FOR: "{card} lets {seat} draw {amount}.",
    Event.FORCES: "{card} makes each opponent of {seat} discard {amount}.",
}

MOVE_WORDS: dict[int, Any] = {
    Kind.BUY: "buy an extra card",
    Kind.IMPROVE: "build {card}",
    Kind.PLANT: lambda move: "plant {card}" + ", replacing {amount_card}" * bool(move.loses),
    Kind.SETBACK: lambda move: (
        "play {card}" + " on {amount_card} of {target_seat}" * bool(move.loses)
    ),
    Kind.DESTROY: "also destroy {amount_card} of {target_seat}",
    Kind.MARKET: "play {card}",
    Kind.OVERHEAD: "play {card}",
    Kind.DISCARD: "discard {card}",
    Kind.SHED: "clear {card} off the farm",
    Kind.STEAL: "steal {amount_card} from {target_seat}",
    Kind.RECOVER: "recover {card}",
}
