"""How replays tell a game, and how moves are worded."""

from balance.games.three_seeds.state import Kind, Note
from balance.kit import private, secret

STORY: dict[int, str] = {
    Note.GETS_CROP: "{seat} gets {card} on plot {amount}.",
    Note.GETS_HARVEST: secret(
        "{card} goes face down on plot {amount}.", "A card goes face down on plot {amount}."
    ),
    Note.IS_DEALT: private("{seat} is dealt {card}."),
    Note.DRAWS_SEED: private("{seat} draws {card}."),
    Note.LOOKS: private(
        "{seat} looks at plot {amount} and sees {card}.", "{seat} looks at plot {amount}."
    ),
    Note.SWAPS_HARVESTS: "{seat} swaps the Harvest cards of plots {amount} and {other}.",
    Note.PLACES: "{seat} places {card} on plot {amount}.",
    Note.MOVES_SEED: "{seat} moves {card} from plot {other} to plot {amount}.",
    Note.PLAYS_ON_PLOT: "{seat} plays {card} on plot {amount}.",
    Note.PLAYS_WILD: "{seat} plays {card} as {other_card} on plot {amount}.",
    Note.PLAYS_ABILITY: "{seat} plays {card}.",
    Note.SPENDS: "{seat} spends {card} on a combo.",
    Note.SWAPS_CROPS: "{seat} swaps the crops of plots {amount} and {other}.",
    Note.REVEALS: "{card} is turned up on plot {amount}.",
    Note.SCORES: "{seat} scores {amount} point{s} on {card}.",
    Note.KEEPS_CROP: "{seat} keeps {card}, which adds {amount} bonus point{s}.",
    Note.EARNS_EVENT: private("{seat} earns {card}.", "{seat} earns an Event."),
    Note.DISCARDS: "{seat} discards {card}.",
    Note.STALLS: "Two rounds have gone by without progress.",
}

MOVE_WORDS: dict[int, str] = {
    Kind.END_TURN: "end the turn",
    Kind.LOOK: "look at plot {target}",
    Kind.SWAP_HARVESTS: "swap Harvest cards {target} and {amount}",
    Kind.PLACE: "place {card} on plot {target}",
    Kind.MOVE_SEED: "move {card} from plot {amount} to plot {target}",
    Kind.PLAY_ON_PLOT: "play {card} on plot {target}",
    Kind.PLAY_WILD: "play {card} as {amount_card} on plot {target}",
    Kind.PLAY_ABILITY: "play {card}",
    Kind.COMBO_EXTRA_SEED: "spend {card} and {amount_card} on an extra seed",
    Kind.COMBO_CROP_SWAP: "spend {card} and {amount_card} on a crop swap",
    Kind.SWAP_CROPS: "swap crops {target} and {amount}",
    Kind.DISCARD: "discard {card}",
}
