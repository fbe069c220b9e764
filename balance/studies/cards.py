"""Plans the card experiments: each card given, banned and removed, on the same deals."""

from collections.abc import Sequence

from balance.errors import BadInput, unknown
from balance.plurals import counted
from balance.runs.blocks import blocks_of
from balance.runs.manifest import CellInfo, GameInfo
from balance.runs.planning import Plan, add_price
from balance.runs.scenario import Scenario
from balance.sheets.cells import same_word
from balance.sheets.grid import tidy

DEFAULT_BUDGET = 4_000_000
EXPERIMENT_FIGURES = (
    "gift_lift",
    "ban_loss",
    "ban_loss_when_legal",
    "removal",
    "removal_turns",
    "removal_tie",
    "points_worth",
)
_MOST_DEFAULT_DEALS = 20_000
_GAMES_A_CARD = 3


def _picked(game: GameInfo, cell: CellInfo, word: str) -> set[int]:
    """A card by name, else a group."""
    wanted = tidy(word).casefold().removeprefix("type:")
    named = {
        n
        for n, card in enumerate(cell.cards, 1)
        if wanted in (card.name.casefold(), f"{card.sheet}.{card.name}".casefold())
    }
    return named or {
        number
        for number, card in enumerate(cell.cards, 1)
        if same_word(card.group, wanted) or wanted == game.groups.get(card.group, "").casefold()
    }


def add_card_study(plan: Plan, only: Sequence[str] = ()) -> None:
    game, cells = plan.manifest.game, plan.manifest.cells
    for word in only:
        if not any(_picked(game, cell, word) for cell in cells):
            raise unknown(
                "card or group",
                word,
                [*game.groups.values(), *(c.name for c in cells[0].cards)],
                "--only",
            )
    for cell in cells:
        picked = {n for word in only for n in _picked(game, cell, word)}
        usual = {n for n, card in enumerate(cell.cards, 1) if card.group in game.groups}
        cell.studied = sorted(n for n in (picked if only else usual) if cell.cards[n - 1].copies)
        cell.experiment_deals = cell.deals
    if not any(cell.studied for cell in cells):
        raise BadInput(
            f"No such card is in play in this setup of {game.title}."
            if only
            else f"{game.title} has no cards to study."
        )
    if plan.game.handicap:
        add_price(plan)


def fit_budget(plan: Plan, scenario: Scenario) -> None:
    """Experiments use every deal if `n` was given, and otherwise as many as take minutes."""
    if scenario.n and not scenario.budget:
        return
    for cell in plan.manifest.cells:
        a_deal = cell.rotations * _GAMES_A_CARD * max(len(cell.studied), 1)
        deals = (scenario.budget or DEFAULT_BUDGET) // a_deal
        deals = deals if scenario.budget else min(deals, _MOST_DEFAULT_DEALS // cell.rotations)
        cell.experiment_deals = min(max(deals, 1), cell.deals)


def announcement(plan: Plan) -> str:
    cells = plan.manifest.cells
    games = sum(block.most_games(cell.rotations) for cell in cells for block in blocks_of(cell))
    cards, deals = len(cells[0].studied), cells[0].experiment_deals
    return (
        f"Playing up to {counted(games, 'game')}: {counted(cards, 'card')} given, banned and "
        f"removed on {counted(deals, 'deal')}."
    )
