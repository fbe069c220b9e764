"""Growing Season, by Eric Rodríguez: water and harvest crops, and be first to invest 100 coins."""

from pathlib import Path

from balance.games.growing_season import (
    at_table,
    dealing,
    draft,
    facts,
    prepare,
    settings,
    turn,
    words,
)
from balance.games.growing_season.card_texts import card_text
from balance.games.growing_season.cards import SHEETS, Crop
from balance.games.growing_season.settings import Settings
from balance.games.growing_season.state import (
    MAX_PLAYERS,
    Effect,
    Event,
    Kind,
    Phase,
    Source,
    Square,
    Table,
)
from balance.games.growing_season.view import Move, View
from balance.kit import Card, CardCount, Game, Group, Handicap, Luck, Payout, Price, Setup

_FROM_DISPLAY = (Event.BUYS_CROP, Event.BUYS_TOOL, Event.TAKES_TOOL, Event.TAKES_UPGRADE)
_TAKEN = (*_FROM_DISPLAY, Event.BUYS_BLIND, Event.DRAFTS)
# With coins to spend, random players reach the upgrades within a short game.
_RICH = {"advanced_tools": True, "advanced_upgrades": True, "start_coins": 60, "max_turns": 16}


def _mine_payouts(setup: Setup[Settings]) -> list[int]:
    return [card.pays for card in prepare.mine_cards(setup) for _ in range(card.copies)]


def _card_facts(_setup: Setup[Settings], card: Card) -> dict[str, float]:
    if not isinstance(card, Crop) or card.starter:
        return {}
    profit = card.payout - card.price
    return {"profit": profit, "profit_per_watering": profit / card.level}


GAME = Game(
    name="growing-season",
    summary="Water and harvest crops, build up a farm, and be first to invest 100 coins.",
    min_players=1,
    max_players=MAX_PLAYERS,
    settings=Settings,
    sheets=SHEETS,
    sheet_folder=Path(__file__).with_name("sheets"),
    rules=facts.Facts,
    table=Table,
    view=View,
    move=Move,
    prepare=facts.prepare_with_facts,
    setup=dealing.setup,
    before_round=draft.draft,
    turn=turn.turn,
    score=turn.score,
    standing=turn.standing,
    redeal=dealing.redeal,
    give=dealing.give,
    story=words.STORY,
    move_words=words.MOVE_WORDS,
    show=at_table.show,
    goal=at_table.goal,
    question=at_table.question,
    explain=at_table.explain,
    card_text=card_text,
    card_moves=(Kind.BUY_CROP, Kind.BUY_TOOL, Kind.TAKE_TOOL, Kind.TAKE_UPGRADE, Kind.DRAFT),
    played_events=_TAKEN,
    card_counts=(
        CardCount("taken", "Bought or taken, a game", _TAKEN),
        CardCount("take_rate", "Taken, of times put on display", _FROM_DISPLAY, (Event.SHOWN,)),
    ),
    card_facts=_card_facts,
    groups=(
        Group("Crop", "Crops", got_by="bought"),
        Group("Tool", "Tools", got_by="bought"),
        Group("Upgrade", "Upgrades", got_by="chosen"),
    ),
    levers=(Price("price", 0, 9), Payout("harvest", 1, 15)),
    handicap=Handicap("start_coins", "starting coin", settings.start_coins),
    luck=(
        Luck("mine", "mine_luck", "mine_income", "mine_trips", _mine_payouts),
        Luck("fishing", "fishing_luck", "fishing_income", "fishing_trips"),
    ),
    sources={
        Source.CROPS: "the crops on sale",
        Source.SHORT_DECK: "the crops on sale",
        **dict.fromkeys(
            range(Source.STORE_DECK, Source.STORE_DECK + MAX_PLAYERS), "the crops on sale"
        ),
        **dict.fromkeys(range(Source.PLAYER_DECK, Source.STORE_DECK), "the players' own decks"),
        Source.MINE: "the mine",
        Source.FISH: "the fish",
        Source.TOOLS: "the tools on sale",
        Source.UPGRADES: "the upgrades on offer",
    },
    unverified={
        "fan": "from David Burguete's fan implementation, not checked against printed cards",
        "assumed": "a placeholder for a value that the rulebook does not print",
    },
    caveats=settings.caveats,
    modes=(
        (2, {**_RICH, "mine": "plus", "asymmetrical_seat": 2}),
        (2, {"board": "quick", "max_turns": 12}),
        (2, {**_RICH, "board": "quick", "side_deck": "fishing", "warehouse_size": 2}),
        (2, {**_RICH, "board": "long", "side_deck": "fishing", "fishing_bust": "all"}),
        (1, {**_RICH, "difficulty": "expert", "side_deck": "fishing", "solo_crops": 12}),
        (1, {**_RICH, "board": "long", "solo_deck_loss": "failed_draw", "card.Havoc.copies": 9}),
        (3, {**_RICH, "target": 60, "ending": "at_once", "side_deck": "fishing"}),
        (3, {**_RICH, "board": "quick", "assorted_seeds_per_turn": 1, "haggling": True}),
        (4, {**_RICH, "target": 70, "mine": "plus", "asymmetrical_seat": 3}),
    ),
)

__all__ = ["GAME", "Effect", "Kind", "Move", "Phase", "Square", "View"]
