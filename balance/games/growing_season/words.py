"""How replays tell a game, and how moves are worded."""

from typing import Any

from balance.games.growing_season.state import Event, Kind, Phase
from balance.kit import private, public

STORY: dict[int, str] = {
    Event.SHOWN: "{card} goes on display.",
    Event.DRAWS: public("{seat} draws {card}."),
    Event.ANIMAL_PAYS: "{seat} collects {amount} coin{s} from {card}.",
    Event.PICKLER_PAYS: "{seat} sells pickled {other_card} for {amount} coin{s}.",
    Event.WATERS: "{seat} waters {card} to {other}.",
    Event.GATHERS: "{seat} waters {card} to {other} and gathers {amount} coin{s}.",
    Event.HARVESTS: "{seat} harvests {card} for {amount} coin{s}.",
    Event.PICKLES: "{seat} pickles {card}.",
    Event.SAVES_SEED: "{seat} saves the seed of {card}.",
    Event.MINES: "{seat} mines {card} for {amount} coin{s}.",
    Event.PET_FINDS: "the pet of {seat} turns up {card}, and brings {amount} coin{s}.",
    Event.CATCHES: "{seat} catches {card}.",
    Event.BUSTS: "{card} is too big for {seat}, and fish worth {amount} escape with it.",
    Event.LANDS: "{seat} comes ashore with {amount} coin{s}.",
    Event.CLEARS: "{seat} clears {card} out of their store.",
    Event.BUYS_CROP: "{seat} buys {card} for {amount} coin{s}.",
    Event.BUYS_BLIND: "{seat} buys an unseen crop, which is {card}.",
    Event.SELLS: "{seat} is paid {amount} coin{s}.",
    Event.PLANTS: "{seat} plants {card} on plot {amount}.",
    Event.STOCKS: "{seat} puts {card} in the warehouse.",
    Event.BUYS_TOOL: "{seat} buys {card} for {amount} coin{s}, replacing {other_card}.",
    Event.TAKES_TOOL: "{seat} takes {card} free, replacing {other_card}.",
    Event.INVESTS: "{seat} fills square {amount}.",
    Event.TAKES_UPGRADE: "{seat} adds {card} to the farm.",
    Event.DRAFTS: private(
        "{seat} drafts {card} and throws out {other_card}.", others="{seat} drafts {card}."
    ),
    Event.STRIKES: "Event: {card}.",
    Event.MISSES: "Event: {card}, which finds no target and will go back in the deck.",
    Event.LOSES: "{seat} loses {card}.",
    Event.ADVANCES: "NATSUME fills square {amount}.",
    Event.REMOVES: "NATSUME takes {card} off the display.",
    Event.RUNS_OUT: "The crop deck has run out.",
    Event.OFFERS: "{seat} offers {card} to {other_seat} for {amount} coin{s}.",
}

_PASSES: dict[int, str] = {
    Phase.SOW: "leave the seed where it is",
    Phase.TEND: "stop tending",
    Phase.PRESERVE: "keep no more",
    Phase.SPARE_CARDS: "discard the spare cards",
    Phase.BUY: "end the turn",
    Phase.FISH: "come ashore",
    Phase.REFRESH: "refill the store",
    Phase.HAGGLE: "offer no discount",
}

MOVE_WORDS: dict[int, Any] = {
    Kind.DONE: lambda move: _PASSES[move._table.phase],
    Kind.WATER: "water plot {target} with {card}",
    Kind.HARVEST: "harvest plot {target} with {card}",
    Kind.UNPACK: "plant {card} from the warehouse on plot {target}",
    Kind.PICKLE: "pickle {card}",
    Kind.SAVE_SEED: "save the seed of {card}",
    Kind.MINE: "mine",
    Kind.FISH: "fish",
    Kind.CAST_AGAIN: "cast again",
    Kind.DISCARD: "leave {card} out of the trip",
    Kind.REFRESH: "refresh the store with {card}",
    Kind.CLEAR: "clear {card} out of the store",
    Kind.BUY_CROP: "buy {card} from store {target}",
    Kind.BUY_BLIND: "buy an unseen crop from store {target}",
    Kind.REPLANT: "replant {card}",
    Kind.PLANT: "plant {card} on plot {target}",
    Kind.STOCK: "put {card} in the warehouse",
    Kind.BUY_TOOL: "buy {card}, replacing {amount_card}",
    Kind.INVEST: "invest",
    Kind.TAKE_UPGRADE: "take {card}",
    Kind.TAKE_TOOL: "take {card}, replacing {amount_card}",
    Kind.DRAFT: "keep {card} and throw out {amount_card}",
    Kind.GIVE_UP: "give up upgrade {target}, {card}",
    Kind.DISCOUNT: "mark {card} down to {amount}",
}
