"""The rules record, made from the settings and the sheets."""

from collections.abc import Sequence

from balance.games.growing_season import settings as chosen
from balance.games.growing_season import state
from balance.games.growing_season.cards import (
    DIFFICULTIES,
    Board,
    Crop,
    EventCard,
    Fish,
    MineCard,
    Tool,
    Upgrade,
)
from balance.games.growing_season.settings import Settings
from balance.games.growing_season.state import Effect, Mishap, Rules, Square
from balance.kit import MAX_PILE, BadInput, Card, Pile, Setup

_NO_LIMIT = MAX_PILE
_STORE_SIZES = {3: 3, 4: 2}
_MIDDLE_LEVEL = 4


def prepare(rules: Rules, setup: Setup[Settings]) -> None:
    chosen.check_together(setup)
    _copy_settings(rules, setup)
    # Every row gets its values, since any crop, tool or upgrade may be given as a gift.
    for card in setup.cards:
        _copy_values(rules, card)
        rules.copies[card.number] = 0
    _choose_crops(rules, setup)
    _choose_tools(rules, setup)
    _choose_upgrades(rules, setup)
    _choose_side_deck(rules, setup)
    _choose_boards(rules, setup)
    if setup.players == 1:
        _set_up_natsume(rules, setup)


def _copy_settings(rules: Rules, setup: Setup[Settings]) -> None:
    settings = setup.settings
    rules.fishing = settings.side_deck == "fishing"
    rules.bust_loses_all = settings.fishing_bust == "all"
    rules.draft, rules.ends_at_once = settings.board == "quick", settings.ending == "at_once"
    rules.stores = setup.players if setup.players in _STORE_SIZES else 1
    rules.store_size = _STORE_SIZES.get(setup.players, state.SHARED_STORE_SIZE)
    size, limit = settings.warehouse_size, settings.assorted_seeds_per_turn
    rules.warehouse_size = _NO_LIMIT if size is None else size
    rules.blind_limit = _NO_LIMIT if limit is None else limit
    rules.blind_price = settings.assorted_seeds_price
    for seat in range(setup.players):
        rules.start_coins[seat] = chosen.start_coins(setup)[seat]
        rules.start_wheat[seat] = chosen.start_wheat(setup)[seat]


def _copy_values(rules: Rules, card: Card) -> None:
    number = card.number
    if isinstance(card, Crop):
        rules.price[number], rules.pays[number] = card.price, card.harvest or 0
        rules.level[number] = card.level
        rules.band[number] = (card.level >= _MIDDLE_LEVEL) + (card.level > _MIDDLE_LEVEL)
        for square, coins in enumerate(card.gathering):
            rules.gathering[number][square + 1] = coins
    elif isinstance(card, Tool):
        rules.price[number], rules.symbols[number] = card.price, round(2 * card.fishing)
        rules.waters[number], rules.harvests[number] = card.waters, card.harvests
    elif isinstance(card, Upgrade):
        rules.effect[number] = Effect[card.effect.upper().replace(" ", "_")]
        rules.track_length[number] = len(card.values)
        for position, value in enumerate(card.values):
            rules.values[number][position] = value
    elif isinstance(card, MineCard):
        rules.pays[number] = card.pays
    elif isinstance(card, Fish):
        rules.pays[number], rules.symbols[number] = card.pays, round(2 * card.symbols)
    elif isinstance(card, EventCard):
        rules.mishap[number] = Mishap[card.effect.upper().replace(" ", "_")]


def _bring_in(rules: Rules, deck: Pile, rows: Sequence[Card], sheet: str, most: int) -> None:
    size = sum(row.copies for row in rows)
    if size > most:
        raise BadInput(f"Sheet {sheet}: {size:,} cards in play is over the limit of {most}.")
    for row in rows:
        rules.copies[row.number] = row.copies
        for _ in range(row.copies):
            deck.add(row.number)


def _packs(setup: Setup[Settings], advanced: bool) -> list[str]:
    return ["plain", *["star"] * advanced, *["extra"] * (setup.players > 2)]


def _choose_crops(rules: Rules, setup: Setup[Settings]) -> None:
    rows = [crop for crop in setup.cards.of(Crop) if crop.copies]
    crops, starters = [c for c in rows if not c.starter], [c for c in rows if c.starter]
    if not crops:
        raise BadInput("Sheet crops: there is no crop to buy.")
    _bring_in(rules, rules.crops, crops, "crops", state.MAX_CROPS)
    if len(starters) > 1:
        names = " and ".join(crop.name for crop in starters)
        raise BadInput(f"Sheet crops: {names} are each marked as the starter. Keep one.")
    for wheat in starters:
        if wheat.copies < setup.players:
            raise BadInput(
                f"Sheet crops: {setup.players} players need a copy of {wheat.name} each, "
                f"and it has {wheat.copies}."
            )
        rules.wheat, rules.copies[wheat.number] = wheat.number, setup.players


def _choose_tools(rules: Rules, setup: Setup[Settings]) -> None:
    tools, packs = setup.cards.of(Tool), _packs(setup, setup.settings.advanced_tools)
    starters = [tool for tool in tools if tool.pack == "starter"]
    if (size := sum(tool.copies for tool in starters)) != state.DECK_SIZE:
        raise BadInput(
            f"Sheet tools: the starter rows add up to {size} cards, and a player's deck always "
            f"has {state.DECK_SIZE}."
        )
    _bring_in(rules, rules.starter_deck, starters, "tools", state.DECK_SIZE)
    _bring_in(rules, rules.tools, [t for t in tools if t.pack in packs], "tools", state.MAX_TOOLS)


def _choose_upgrades(rules: Rules, setup: Setup[Settings]) -> None:
    packs = _packs(setup, setup.settings.advanced_upgrades)
    upgrades = [upgrade for upgrade in setup.cards.of(Upgrade) if upgrade.pack in packs]
    _bring_in(rules, rules.upgrades, upgrades, "upgrades", state.MAX_UPGRADES)
    needed = state.DRAFT_HAND * setup.players
    if rules.draft and len(rules.upgrades) < needed:
        raise BadInput(
            f"Setting board: the quick draft deals {needed} upgrades to {setup.players} players, "
            f"and only {len(rules.upgrades)} are in play. Add upgrades"
            f"{'' if setup.settings.advanced_upgrades else ', as advanced_upgrades=true does'}."
        )


def mine_cards(setup: Setup[Settings]) -> list[MineCard]:
    marks = ("plain", setup.settings.mine) if setup.settings.side_deck == "mine" else ()
    return [card for card in setup.cards.of(MineCard) if card.mark in marks]


def _choose_side_deck(rules: Rules, setup: Setup[Settings]) -> None:
    sheet, cards = "fish" if rules.fishing else "mine", rules.side_cards
    rows: Sequence[Card] = setup.cards.of(Fish) if rules.fishing else mine_cards(setup)
    _bring_in(rules, cards, rows, sheet, state.MAX_SIDE_CARDS)
    if not len(cards):
        raise BadInput(f"Sheet {sheet}: its deck has no cards.")


def _board(rules: Rules, setup: Setup[Settings], use: str) -> Board:
    boards = [board for board in setup.cards.of(Board) if board.use == use and board.copies]
    if len(boards) != 1:
        found = " and ".join(board.name for board in boards) or "none"
        raise BadInput(
            f"Sheet boards: this game needs one board whose use is {use}. It has {found}."
        )
    rules.copies[boards[0].number] = 1
    return boards[0]


def _choose_boards(rules: Rules, setup: Setup[Settings]) -> None:
    helped = chosen.asymmetrical_seat(setup)
    for seat in range(setup.players):
        board = _board(rules, setup, "asymmetrical" if seat == helped else setup.settings.board)
        rules.squares[seat] = _squares_to_fill(setup, board)
        for kind, squares in ((Square.BARN, board.barns), (Square.BLUE, board.tools)):
            for square in squares:
                rules.board[seat][square - 1] = kind


def _squares_to_fill(setup: Setup[Settings], board: Board) -> int:
    target, whole = setup.settings.target, board.squares * state.SQUARE_COINS
    if target is None or target == whole:
        return board.squares
    if setup.players <= 2:
        raise BadInput(
            "Setting target is for 3-4 players. With fewer, choose another board or change "
            f"card.{board.name}.squares."
        )
    if target % state.SQUARE_COINS or target > whole:
        raise BadInput(
            f"Setting target: {target} is not a multiple of {state.SQUARE_COINS} up to {whole}, "
            f"which fills the {board.name}."
        )
    return target // state.SQUARE_COINS


def _set_up_natsume(rules: Rules, setup: Setup[Settings]) -> None:
    settings, board = setup.settings, _board(rules, setup, "natsume")
    _bring_in(rules, rules.events, setup.cards.of(EventCard), "events", state.MAX_EVENTS)
    preset = board.head_starts[DIFFICULTIES.index(settings.difficulty or "easy")]
    rules.natsume_start = preset if settings.natsume_start is None else settings.natsume_start
    rules.natsume_squares = settings.natsume_squares or board.squares
    rules.natsume_every, rules.solo_crops = settings.natsume_every, settings.solo_crops
    rules.empty_deck_loses = settings.solo_deck_loss == "empty"
    if rules.natsume_start >= rules.natsume_squares:
        raise BadInput(
            f"Settings natsume_start and natsume_squares: starting on {rules.natsume_start} of "
            f"{rules.natsume_squares} squares, NATSUME has already won."
        )
    if rules.solo_crops > len(rules.crops):
        raise BadInput(
            f"Setting solo_crops: {rules.solo_crops} is more than the {len(rules.crops)} crops on "
            "the sheet."
        )
