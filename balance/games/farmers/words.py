"""How replays tell a game, and how moves are worded."""

from balance.games.farmers.state import Event, Kind

STORY: dict[int, str] = {
    Event.IS_DEALT: "{seat} is dealt {card}.",
    Event.DRAWS: "{seat} draws {card}.",
    Event.BUYS: "{seat} pays {amount} for an extra card.",
    Event.PLACES: "{seat} puts {card} on the farm for {amount} point{s}.",
    Event.PLAYS: "{seat} plays {card}.",
    Event.EARNS_OWN: "{seat} earns {amount} point{s}.",
    Event.EARNS_OTHERS: "{seat} earns {amount} point{s}.",
    Event.PAYS: "{seat} pays {amount} point{s}.",
    Event.LOSES: "{seat} loses {card}.",
    Event.DISCARDS: "{seat} discards {card}.",
    Event.SHEDS: "{seat} clears {card} off the farm.",
}

MOVE_WORDS: dict[int, str] = {
    Kind.BUY: "buy an extra card",
    Kind.IMPROVE: "build {card}",
    Kind.PLANT: "plant {card}, replacing {amount_card}",
    Kind.SETBACK: "play {card} on {amount_card} of {target_seat}",
    Kind.DESTROY: "also destroy {amount_card} of {target_seat}",
    Kind.MARKET: "play {card}",
    Kind.OVERHEAD: "play {card}",
    Kind.DISCARD: "discard {card}",
    Kind.SHED: "clear {card} off the farm",
}
