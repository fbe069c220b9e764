"""Plans the card experiments: each given, taken, left, banned and removed, on the same deals."""

from collections.abc import Sequence

from balance.errors import BadInput, unknown
from balance.importers.sheets.cells import same_word
from balance.importers.sheets.grid import tidy
from balance.importers.sheets.readings import with_doubts
from balance.runs.plan import Plan, add_price, cut_short, too_small
from balance.runs.scenario import Scenario
from balance.runs.storage.blocks import most_games
from balance.runs.storage.manifest import CellInfo, GameInfo
from balance.stats.estimators.sizes import FEWEST_DEALS

EXPERIMENT_FIGURES = (
    "gift_lift",
    "gift_margin",
    "pick_lift",
    "pick_margin",
    "ban_loss",
    "ban_loss_when_legal",
    "removal",
    "removal_turns",
    "removal_tie",
    "points_worth",
)
_USUAL_GAMES, _MOST_DEFAULT_DEALS = 6_000_000, 20_000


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
        if same_word(card.group, wanted)
        or any(wanted == t.get(card.group, "").casefold() for t in (game.groups, game.ranked_among))
    }


def cards_named(plan: Plan, words: Sequence[str], flag: str = "--only") -> list[list[int]]:
    """For each cell, the numbers of those cards and groups that are in play; or of all groups."""
    game, cells = plan.manifest.game, plan.manifest.cells
    for word in words:
        if not any(_picked(game, cell, word) for cell in cells):
            titles = [*game.groups.values(), *game.ranked_among.values()]
            titles += (card.name for card in cells[0].cards)
            with with_doubts(plan.readings):
                raise unknown("card or group", word, titles, flag)
    found = []
    for cell in cells:
        picked = {n for word in words for n in _picked(game, cell, word)}
        usual = {n for n, card in enumerate(cell.cards, 1) if card.group in game.groups}
        found.append(sorted(n for n in (picked if words else usual) if cell.cards[n - 1].copies))
    if not any(found):
        raise BadInput(
            f"No such card is in play in this setup of {game.title}."
            if words
            else f"{game.title} has no cards to study."
        )
    return found


def add_card_study(plan: Plan, only: Sequence[str] = (), *, picks: bool = True) -> None:
    for cell, numbers in zip(plan.manifest.cells, cards_named(plan, only), strict=True):
        cell.studied, cell.experiment_deals = numbers, cell.deals
        cell.picked = numbers if picks and plan.game.card_moves else []
    if plan.game.handicap:
        add_price(plan)


def fit_budget(plan: Plan, scenario: Scenario) -> None:
    """Experiments use every deal if `n` was given, and otherwise as many as take minutes."""
    if scenario.budget:
        _share_out(plan, scenario.budget, scenario.n)
    elif not scenario.n:
        for cell in plan.manifest.cells:
            deals = _USUAL_GAMES // most_games(cell, 1)
            deals = min(deals, _MOST_DEFAULT_DEALS // cell.rotations)
            cell.experiment_deals = min(max(deals, 1), cell.deals)


def _share_out(plan: Plan, budget: int, asked: int | None) -> None:
    """Plain games get what `n` asks if the experiments can spare it, and else a quarter."""
    cells, whole_deal = plan.manifest.cells, plan.games_a_deal
    if budget < whole_deal:
        raise too_small(budget, "try each card on one deal", whole_deal)
    plain_deal = sum(cell.rotations for cell in cells)
    plain, extra = sum(cell.deals * cell.rotations for cell in cells), whole_deal - plain_deal
    if not asked or plain + FEWEST_DEALS * extra > budget:
        plain = min(plain, budget // 4)
    experiments = max(min((budget - plain) // extra, budget // whole_deal), 1)
    for cell in cells:
        cell.experiment_deals = min(experiments, cell.deals)
    room = budget - (plan.games - sum(cell.deals * cell.rotations for cell in cells))
    if room < sum(cell.deals * cell.rotations for cell in cells):
        for cell in cells:
            cell.deals = min(cell.deals, room // plain_deal)
        if asked:
            most = max(cell.deals * cell.rotations for cell in cells)
            plan.warnings.append(cut_short("--n", budget, most))
