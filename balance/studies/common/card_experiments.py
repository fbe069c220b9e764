"""Plans the card experiments: each given, taken and left, on the same deals."""

from collections.abc import Collection, Sequence

from balance.errors import BadInput, unknown
from balance.importers.sheets.cells import same_word
from balance.importers.sheets.grid import tidy
from balance.importers.sheets.readings import with_doubts
from balance.runs.plan import Plan, add_price, cut_short, too_small
from balance.runs.scenario import Scenario
from balance.runs.storage.blocks import most_games
from balance.runs.storage.manifest import CardExperiment, CellInfo, GameInfo
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.verdicts.standings import peers_in

EXPERIMENT_OF = {
    "worth": "worth",
    **dict.fromkeys(("choice_lift", "offer_lift", "chosen_rate"), "choice"),
    **dict.fromkeys(("gift_lift", "gift_margin", "points_worth"), "gift"),
    **dict.fromkeys(("pick_lift", "pick_margin"), "pick"),
    **dict.fromkeys(("ban_loss", "ban_loss_when_legal"), "ban"),
    **dict.fromkeys(("removal", "removal_turns", "removal_tie"), "removal"),
}
"""By the name of a card's figure."""
_IN_ONE_TABLE: tuple[CardExperiment, ...] = ("gift", "ban", "removal")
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


def chosen_cards(plan: Plan, cell: CellInfo, among: Collection[int] | None = None) -> list[int]:
    """Those that are bought or chosen, so that their worth takes an experiment.

    With `among`, only the peers of those cards.
    """
    found: list[int] = []
    for peers in peers_in(plan.manifest.game) if plan.game.card_moves else ():
        is_dealt = not peers.got_by and plan.dealt_groups & {*peers.groups}
        is_wanted = among is None or {*among} & {*peers.numbers(cell)}
        if peers.got_by != "drawn" and not is_dealt and is_wanted:
            found += peers.numbers(cell)
    return sorted(found)


def add_card_study(plan: Plan, only: Sequence[str], experiments: Collection[str]) -> None:
    """`experiments` are values of `EXPERIMENT_OF`."""
    skipped = [each for each in _IN_ONE_TABLE if each not in experiments]
    for cell, numbers in zip(plan.manifest.cells, cards_named(plan, only), strict=True):
        if len(skipped) < len(_IN_ONE_TABLE):
            cell.studied, cell.skipped = numbers, skipped
        cell.picked = numbers if "pick" in experiments and plan.game.card_moves else []
        valued = chosen_cards(plan, cell, numbers) if "worth" in experiments else []
        asked = numbers if "choice" in experiments and plan.game.card_moves else []
        plan.value(cell.cell, [*valued, *asked])
        cell.experiment_deals = cell.deals * cell.has_experiments
    if plan.game.handicap and "gift" in experiments:
        add_price(plan)


def fit_budget(plan: Plan, scenario: Scenario, slowness: int = 1) -> None:
    """Experiments use every deal if `n` was given, and otherwise as many as take minutes."""
    if scenario.budget:
        _share_out(plan, scenario.budget, scenario.n)
    elif not scenario.n:
        for cell in plan.manifest.cells:
            deals = _USUAL_GAMES // slowness // most_games(cell, 1)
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
