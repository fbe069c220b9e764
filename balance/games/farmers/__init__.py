"""Farmers: plant Resources, then play Markets that pay everyone who has them."""

from collections.abc import Iterator
from pathlib import Path

from balance.games.farmers import at_table, facts, turn, words
from balance.games.farmers.cards import RESOURCES, FarmCard, matcher_of
from balance.games.farmers.settings import Settings
from balance.games.farmers.state import EACH_TURN, Does, Event, Kind, Phase, Table
from balance.games.farmers.view import Move, View
from balance.kit import CardCount, Game, Group, Handicap, Payout, Price, Setup

_PLAYED = (Event.PLACES, Event.PLAYS)
_EVERY_EFFECT = {
    "card.type:Crop.effect": "each turn: recover Market; protect Bird",
    "card.type:Market.effect": "draw 2; discard 1",
    "card.type:Market.who": "me",
    "card.type:Setback.effect": "steal Improvement or Animal; gain 1",
}


def _card_facts(setup: Setup[Settings], card: FarmCard) -> dict[str, float]:
    if card.type != "Market" or not card.targets:
        return {}
    return {"cards_it_pays": sum(hit.copies for hit in matcher_of(setup.cards).hit_by(card))}


def _card_remark(setup: Setup[Settings], card: FarmCard) -> str:
    paid = _card_facts(setup, card).get("cards_it_pays")
    few = {0: "no card", 1: "only one card", 2: "only two cards"}
    return f"the deck has {few[int(paid)]} that it pays" if paid is not None and paid in few else ""


def _caveats(setup: Setup[Settings]) -> Iterator[str]:
    if any(card.name == "Milk" and card.points == 3 for card in setup.cards.of(FarmCard)):
        yield "Milk pays 3, as in the rulebook's card list. Its worked example pays 2."


GAME = Game(
    name="farmers",
    summary="Plant Crops and Animals, then play Markets that pay every farm that has them.",
    max_players=8,
    settings=Settings,
    sheets=(FarmCard,),
    sheet_folder=Path(__file__).with_name("sheets"),
    rules=facts.Facts,
    table=Table,
    view=View,
    move=Move,
    prepare=facts.prepare_with_facts,
    setup=turn.setup,
    turn=turn.turn,
    score=turn.score,
    story=words.STORY,
    move_words=words.MOVE_WORDS,
    show=at_table.show,
    goal=at_table.goal,
    question=at_table.question,
    explain=at_table.explain,
    card_text=at_table.card_text,
    card_moves=(Kind.IMPROVE, Kind.PLANT, Kind.SETBACK, Kind.MARKET, Kind.OVERHEAD),
    played_events=_PLAYED,
    card_counts=(
        CardCount(
            "play_rate",
            "Played, of times drawn",
            _PLAYED,
            (Event.IS_DEALT, Event.DRAWS, Event.RECOVERS),
        ),
        CardCount(
            "dead_rate",
            "Dead, of turns in hand",
            (Event.HOLDS_DEAD,),
            (Event.HOLDS, Event.HOLDS_DEAD),
        ),
        CardCount(
            "paid_self", "Pays its player", (Event.EARNS_OWN, Event.GAINS), _PLAYED, amounts=True
        ),
        CardCount("paid_others", "Pays opponents", (Event.EARNS_OTHERS,), _PLAYED, amounts=True),
    ),
    card_facts=_card_facts,
    groups=tuple(
        Group(
            name, f"{name}s", got_by="drawn", ranked_among="Crops and Animals" * (name in RESOURCES)
        )
        for name in ("Market", "Animal", "Crop", "Setback", "Improvement", "Overhead")
    ),
    levers=(
        Payout("points", 1, 8, groups=("Market", "Overhead")),
        Price("cost", 0, 6, when_empty=lambda card: card.price),
    ),
    card_remark=_card_remark,
    handicap=Handicap("start_points", "starting point"),
    caveats=_caveats,
    modes=(
        (3, {"ending": "end_of_round", "debt": True, "replace_resource": True, "farm_size": 2}),
        (4, {"over_limit": "keep", "farm_size": 1, "card.type:Setback.count": 2}),
        (2, {"farm_size": 1, "card.Tornado.copies": 6, "card.type:Improvement.count": 2}),
        (8, {"start_hand": 10, "hand_limit": 12, "ending": "end_of_turn", "max_turns": 150}),
        (3, {"farm_size": 2, "max_turns": 90, **_EVERY_EFFECT}),
    ),
)

__all__ = ["EACH_TURN", "GAME", "Does", "Kind", "Move", "Phase", "View"]
