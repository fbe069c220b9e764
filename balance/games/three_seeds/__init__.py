"""3 Seeds: place seeds on anyone's crops, whose face-down Harvest cards say what they will pay."""

from pathlib import Path

from balance.games.three_seeds import hidden, moves, rules, settings
from balance.games.three_seeds.cards import CropCard, EventCard, HarvestCard, SeedCard
from balance.games.three_seeds.settings import Settings
from balance.games.three_seeds.state import MAX_PLAYERS, Effect, Kind, Note, Rules, Seed, Table
from balance.games.three_seeds.view import UNSEEN, Move, View, total_score
from balance.kit import CardCount, Game, Group, Handicap

_PLAYED = (Note.PLAYS_ON_PLOT, Note.PLAYS_WILD, Note.PLAYS_ABILITY)
_DRAWN = (Note.IS_DEALT, Note.EARNS_EVENT)
_COMPLETED = (Note.KEEPS_CROP,)

GAME = Game(
    name="three-seeds",
    title="3 Seeds",
    summary="Place seeds on anyone's crops, and keep track of the hidden cards that price them.",
    max_players=MAX_PLAYERS,
    settings=Settings,
    sheets=(CropCard, HarvestCard, EventCard, SeedCard),
    sheet_folder=Path(__file__).with_name("sheets"),
    rules=Rules,
    table=Table,
    view=View,
    move=Move,
    prepare=settings.prepare,
    setup=rules.setup,
    start_turn=rules.start_turn,
    legal_moves=moves.legal_moves,
    apply=rules.apply,
    score=total_score,
    redeal=hidden.redeal,
    give=rules.give,
    story={
        Note.GETS_CROP: "{seat} gets {card} on plot {amount}.",
        Note.GETS_HARVEST: "{card} goes face down on plot {amount}.",
        Note.IS_DEALT: "{seat} is dealt {card}.",
        Note.DRAWS_SEED: "{seat} draws {card}.",
        Note.LOOKS: "{seat} looks at plot {amount} and sees {card}.",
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
        Note.EARNS_EVENT: "{seat} earns {card}.",
        Note.DISCARDS: "{seat} discards {card}.",
        Note.STALLS: "Two rounds have gone by without progress.",
    },
    move_words={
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
    },
    card_moves=(Kind.PLAY_ON_PLOT, Kind.PLAY_WILD, Kind.PLAY_ABILITY),
    played_events=(*_PLAYED, *_COMPLETED),
    card_counts=(
        CardCount("play_rate", "Played, of times drawn", _PLAYED, _DRAWN),
        CardCount("combo_rate", "Spent on a combo, of times drawn", (Note.SPENDS,), _DRAWN),
        CardCount("discard_rate", "Discarded, of times drawn", (Note.DISCARDS,), _DRAWN),
        CardCount("completion_rate", "Completed, of times in play", _COMPLETED, (Note.GETS_CROP,)),
        CardCount("paid_seeds", "Pays the seeds on it", (Note.SCORES,), _COMPLETED, amounts=True),
        CardCount("paid_sets", "Adds to set bonuses", _COMPLETED, _COMPLETED, amounts=True),
    ),
    groups=(Group("Event", "Events"), Group("Crop", "Crops")),
    handicap=Handicap("start_points", "starting point"),
    unverified={
        "assumed": "placeholders, since the rulebook has no card list",
        "review": "taken from published reviews, not from the rulebook",
    },
    modes=(
        (3, {"ending": "deck_empty", "must_place": True, "start_events": [3, 0, 2]}),
        (
            2,
            {"wild_uses_placement": True, "early_harvest_min_seeds": 2, "card.Wild Seed.copies": 9},
        ),
        (4, {"card.New Harvest.copies": 20, "card.harvests.source:assumed.copies": 1}),
    ),
)

__all__ = ["GAME", "UNSEEN", "Effect", "Kind", "Move", "Seed", "View"]
