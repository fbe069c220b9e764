"""Games and moves in the game's own words."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from balance.engine.narration import Narration, card_name, parts_of, phrase_for
from balance.importers.sheets.cards import Cards
from balance.kit.game import Game
from balance.kit.state import Milestone
from balance.kit.visibility import EVERYONE, OWNER


def _wording(game: Game, move: Any) -> str:
    plain = "pass" if move.is_pass else f"move {move.kind}"
    parts = {
        " {card}": move.card,
        ", target {target}": move.target,
        ", amount {amount}": move.amount,
    }
    phrase = game.move_words.get(move.kind, plain + "".join(k for k, has in parts.items() if has))
    return phrase if isinstance(phrase, str) else phrase(move)


def cards_in_move(game: Game, move: Any) -> list[int]:
    """Those that its words name."""
    if phrase := game.phrases.get(move.kind):
        parts = zip(phrase.blanks, parts_of(phrase, move._word), strict=True)
        return [part for blank, part in parts if blank.sort == "card"]
    named = {"{card}": move.card, "{target_card}": move.target, "{amount_card}": move.amount}
    return [card for blank, card in named.items() if blank in _wording(game, move)]


def tell_move(game: Game, cards: Cards, move: Any) -> str:
    if move.kind in game.phrases:
        return phrase_for(game.phrases[move.kind], cards, move._word)
    return _wording(game, move).format(
        card=card_name(cards, move.card),
        target=move.target,
        target_seat=f"seat {move.target + 1}",
        target_card=card_name(cards, move.target),
        amount=move.amount,
        amount_card=card_name(cards, move.amount),
    )


def tell_rating(rating: float) -> str:
    return "untried" if math.isnan(rating) else f"{rating:.4g}"


def _sentence(game: Game, event: int, seat: int, reader: int | None) -> str:
    whole = game.story.get(event, "")
    usual = EVERYONE if game.says_who_sees else OWNER
    seen_by = getattr(whole, "seen_by", usual)
    if reader is None or seen_by is EVERYONE or (seen_by is OWNER and seat == reader):
        return whole
    return getattr(whole, "otherwise", "")


def tell_events(
    game: Game, cards: Cards, log: Iterable[Any], reader: int | None = None
) -> Iterator[str]:
    """One line for each turn's heading and each event that has a sentence; "" for the others.

    For a `reader`, only what that seat may see. That leaves out the scores, which may be secret.
    """
    scores: dict[int, int] = {}
    entries = log.tolist() if isinstance(log, np.ndarray) else [*log]
    tells_rounds = game.course and game.course.tells_itself and not game.course.is_plain
    narration = Narration(game, cards, entries, reader)
    for position, (event, seat, card, amount, other) in enumerate(entries):
        if event == Milestone.SCORE:
            scores[seat] = amount
        if event == Milestone.TURN and (reader is None or not game.round):
            standing = f" (scores {', '.join(map(str, scores.values()))})" * (reader is None)
            yield f"Turn {amount}, seat {seat + 1}{standing}"
        elif event == Milestone.ENDLESS:
            yield (
                f"  The chain of effects from {card_name(cards, card)} does not end, so the game "
                "stops."
            )
        elif wording := _sentence(game, event, seat, reader):
            sentence = wording.format(
                seat=f"seat {seat + 1}",
                card=card_name(cards, card),
                amount=amount,
                s="" if amount == 1 else "s",
                other=other,
                other_seat=f"seat {other + 1}",
                other_card=card_name(cards, other),
            )
            yield _as_line(sentence)
        elif event == Milestone.ROUND and tells_rounds:
            yield f"Round {amount}"
        else:
            yield _as_line(narration.sentence(position))


def _as_line(sentence: str) -> str:
    return sentence and f"  {sentence[:1].upper()}{sentence[1:]}"


def tell_result(game: Game, seat: int, player: str, score: int, win: float, role: str = "") -> str:
    """One seat's line at the end of a game."""
    won = {0.0: "", 1.0: " and wins"}.get(win, " and shares the win")
    who = f"{player}, as {role}" if role else player
    return f"Seat {seat + 1} ({who}) scores {score}{won * (game.outcome != 'payoff')}."
