"""Games and moves in the game's own words."""

from collections.abc import Iterable, Iterator
from typing import Any

from balance.engine.game import Game
from balance.engine.state import Milestone
from balance.sheets.cards import Cards


def _card_name(cards: Cards, number: int) -> str:
    if 0 < number <= len(cards):
        return cards[number].name
    return f"card {number}" if number else "nothing"


def tell_move(game: Game, cards: Cards, move: Any) -> str:
    plain = "pass" if move.is_pass else f"move {move.kind}"
    if move.card:
        plain += " {card}"
    return game.move_words.get(move.kind, plain).format(
        card=_card_name(cards, move.card),
        target=move.target,
        target_seat=f"seat {move.target + 1}",
        target_card=_card_name(cards, move.target),
        amount=move.amount,
        amount_card=_card_name(cards, move.amount),
    )


def tell_events(game: Game, cards: Cards, log: Iterable[Any]) -> Iterator[str]:
    """One line for each turn's heading and each event that has a sentence; "" for the others."""
    scores: dict[int, int] = {}
    for entry in log:
        event, seat, card, amount, other = map(int, entry)
        if event == Milestone.SCORE:
            scores[seat] = amount
        if event == Milestone.TURN:
            yield f"Turn {amount}, seat {seat + 1} (scores {', '.join(map(str, scores.values()))})"
        elif event in game.story:
            sentence = game.story[event].format(
                seat=f"seat {seat + 1}",
                card=_card_name(cards, card),
                amount=amount,
                s="" if amount == 1 else "s",
                other=other,
                other_seat=f"seat {other + 1}",
                other_card=_card_name(cards, other),
            )
            yield f"  {sentence[:1].upper()}{sentence[1:]}"
        else:
            yield ""
