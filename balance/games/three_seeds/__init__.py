"""3 Seeds: place seeds on anyone's crops, whose face-down Harvest cards say what they will pay."""

from pathlib import Path

from balance.games.three_seeds import at_table, dealing, prepare, scoring, turn, words
from balance.games.three_seeds.cards import CropCard, EventCard, HarvestCard, SeedCard
from balance.games.three_seeds.settings import Settings
from balance.games.three_seeds.state import (
    MAX_PLAYERS,
    Effect,
    Kind,
    Note,
    Phase,
    Rules,
    Seed,
    Source,
    Table,
)
from balance.games.three_seeds.view import UNSEEN, Move, View
from balance.kit import CardCount, Game, Group, Handicap, Payout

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
    prepare=prepare.prepare,
    setup=dealing.setup,
    turn=turn.turn,
    score=scoring.score,
    redeal=dealing.redeal,
    give=dealing.give,
    story=words.STORY,
    move_words=words.MOVE_WORDS,
    show=at_table.show,
    goal=at_table.GOAL,
    question=at_table.question,
    explain=at_table.explain,
    card_text=at_table.card_text,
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
    groups=(Group("Event", "Events", got_by="drawn"), Group("Crop", "Crops", got_by="drawn")),
    levers=(Payout("bonus", 0, 6), Payout("amount", 1, 4)),
    handicap=Handicap("start_points", "starting point"),
    sources={
        Source.CROPS: "the Crop deck",
        Source.HARVESTS: "the Harvest deck",
        Source.EVENTS: "the Event deck",
        **dict.fromkeys(range(Source.SEEDS, Source.SEEDS + MAX_PLAYERS), "the players' seeds"),
    },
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

__all__ = ["GAME", "UNSEEN", "Effect", "Kind", "Move", "Phase", "Seed", "View"]
