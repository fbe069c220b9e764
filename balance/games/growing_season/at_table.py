"""What a person who plays is shown: the table, the question, and what a move does."""

from collections.abc import Iterator

from balance.games.growing_season.farm import empty_machine, harvest_pay
from balance.games.growing_season.side_decks import cards_to_mine
from balance.games.growing_season.state import SQUARE_COINS, Effect, Kind, Phase, Square
from balance.games.growing_season.view import Move, View
from balance.kit import Namer, Shown

_QUESTIONS = {
    Phase.DRAFT: "Which upgrade do you keep, and which do you throw out?",
    Phase.SOW: "Plant the crop in your Seed Maker?",
    Phase.TEND: "Water or harvest, with the cards in your hand?",
    Phase.PRESERVE: "Keep a crop that you have harvested?",
    Phase.SPARE_CARDS: "What do you do with your spare cards?",
    Phase.BUY: "Buy something, or invest?",
    Phase.PLACE: "Where does the crop go?",
    Phase.FISH: "Cast again, or come ashore?",
    Phase.REFRESH: "Which crop do you clear out of your store?",
    Phase.BARN: "You have reached a barn. Which upgrade do you take?",
    Phase.BLUE_SQUARE: "You have reached a blue square. Which tool do you take free?",
    Phase.HAVOC: "Havoc strikes. Which upgrade do you give up?",
    Phase.HAGGLE: "Seat {buyer} is about to buy. Mark one of your crops down?",
}
_PASSES = {
    Phase.SOW: ("leave the seed", "It can still be planted when you buy, or in a later turn."),
    Phase.TEND: ("stop tending", "Go on to any spare cards, and then to buying."),
    Phase.PRESERVE: ("keep no more", "The rest of this turn's harvest is discarded."),
    Phase.SPARE_CARDS: ("discard the spare cards", "Go on to buying."),
    Phase.BUY: ("end the turn", "Keep your coins for later."),
    Phase.REFRESH: ("refill the store", "New crops take the place of those cleared."),
    Phase.HAGGLE: ("offer no discount", "Your crops stay at their list prices."),
}
_GIFTS = {Square.BARN: "Squares that give an upgrade", Square.BLUE: "Squares that give tools"}
_SQUARES = {
    Square.WHITE: "plain",
    Square.BARN: "a barn, which gives an upgrade",
    Square.BLUE: "blue, which gives free tools",
}


def goal(view: View) -> str:
    squares = view.rules.squares[view.seat]
    race = "before NATSUME fills its own, or the crops run out" if view.players == 1 else "first"
    return (
        f"Fill the {squares} squares of your board, at {SQUARE_COINS} coins each, {race}. A crop "
        "is ripe when it has been watered as often as its level, and pays when it is harvested."
    )


def _plots(view: View, seat: int, name: Namer) -> Iterator[Shown]:
    for at in range(view.plot_count(seat)):
        plot = view.plot(seat, at)
        label = f"Plot {at + 1}" + f" ({name(plot.upgrade)})" * bool(plot.upgrade)
        state = f"needs {plot.needs} more water" if plot.needs else "ripe"
        state += f", and pays {harvest_pay(view.rules, view._table, seat, plot.crop, plot)}"
        yield Shown(label, state if plot.crop else "empty", [plot.crop], seat)


def _farm(view: View, seat: int, name: Namer) -> Iterator[Shown]:
    squares = view.rules.squares[seat]
    yield Shown("Coins", view.coins(seat), at=seat)
    yield Shown("Squares filled", f"{squares - view.squares_left(seat)} of {squares}", at=seat)
    for kind, label in _GIFTS.items() if seat == view.seat else ():
        ahead = range(squares - view.squares_left(seat), squares)
        if places := [str(at + 1) for at in ahead if view.rules.board[seat][at] == kind]:
            yield Shown(label, ", ".join(places), at=seat)
    if seat == view.seat and view.phase == Phase.DRAFT:
        yield Shown("To draft from", cards=view.draft_hand, at=seat)
    elif seat == view.seat and view.phase != Phase.HAGGLE:
        left = {"waterings": view.waters_left, "harvests": view.harvests_left}
        yield Shown("Hand", cards=sorted(view.hand), at=seat)
        yield from (Shown(f"Spare {use}", n, at=seat) for use, n in left.items() if n)
    yield from _plots(view, seat, name)
    upgrades = [view.upgrade(seat, at) for at in range(view.upgrade_count(seat))]
    yield Shown("Upgrades", cards=[each.card for each in upgrades], at=seat)
    yield from (Shown(f"In the {name(e.card)}", "", [e.crop], seat) for e in upgrades if e.crop)
    if view.owned(seat, Effect.WAREHOUSE):
        yield Shown("Warehouse", cards=view.warehouse(seat), at=seat)


def _shops(view: View, name: Namer) -> Iterator[Shown]:
    for store in range(view.rules.stores):
        odd = (c for c in view.store(store) if view.price_at(c, store) != view.rules.price[c])
        prices = ", ".join(f"{name(crop)} now costs {view.price_at(crop, store)}" for crop in odd)
        whose = f"Store {store + 1}" + " (yours)" * (view.rules.stores > 1 and store == view.seat)
        yield Shown(whose, prices, view.store(store))
    rise = view._table.price_rise
    yield Shown("Blacksmith", f"each now costs {rise} more" * bool(rise), view.blacksmith)
    yield Shown("Upgrades on offer", cards=view.upgrade_display)


def _natsume(view: View) -> Iterator[Shown]:
    rules, at = view.rules, "NATSUME"
    filled, turns = rules.natsume_squares - view.natsume_left, -view.turns % rules.natsume_every
    when = f"in {turns} more turn{'s' * (turns > 1)}" if turns else "after this turn"
    yield Shown("Squares filled", f"{filled} of {rules.natsume_squares}", at=at)
    yield (
        Shown("Fills the next", when, at=at)
        if view.natsume_left
        else Shown("Has won", "yes", at=at)
    )
    yield Shown("Cards left in the crop deck", view.store_deck_size(0), at=at)
    yield Shown("Events that were shuffled into it", cards=sorted({*rules.events}), at=at)


def show(view: View, name: Namer) -> Iterator[Shown]:
    yield from _shops(view, name)
    if view.phase == Phase.FISH:
        yield Shown("Line left", f"{view.line:g}", at="Fishing")
        yield Shown("Catch", cards=view.catch, at="Fishing")
    if view.players == 1:
        yield from _natsume(view)
    for seat in range(view.players):
        yield from _farm(view, seat, name)


def question(view: View) -> str:
    return _QUESTIONS[Phase(view.phase)].format(buyer=view.buyer + 1)


def _tending(view: View, move: Move, name: Namer) -> str:
    plot, rules = view.plot(view.seat, move.plot), view.rules
    if move.kind == Kind.HARVEST:
        does = f"{name(plot.crop)} pays {view.harvest_pay(plot.crop, move.plot)}."
    else:
        coins = rules.gathering[plot.crop][plot.watered + 1]
        then = f"needs {plot.needs - 1} more" if plot.needs > 1 else "is ripe"
        does = f"{name(plot.crop)} {f'pays {coins}, and ' * bool(coins)}then {then}."
    return f"{does} {'Uses up the card.' if move.plays_card else 'Uses no new card.'}"


def _spare_cards(view: View, move: Move) -> str:
    if move.kind == Kind.MINE:
        cards = "one card" if cards_to_mine(view._table.farms[view.seat]) == 1 else "two cards"
        return f"Discard {cards} for a mine card, which pays {view.expected_find:.1f} on average."
    if move.kind == Kind.FISH:
        line = sum(view.fishing_value(card) for card in view.hand)
        return f"Discard your hand for a line of {line:g}, and catch fish while they fit on it."
    if move.kind == Kind.CAST_AGAIN:
        return f"A fish bigger than {view.line:g} escapes, and takes {view.at_stake} of your catch."
    if move.kind == Kind.DISCARD:
        return f"Discard it, so that your line is {view.fishing_value(move.card):g} shorter."
    return "Discard it, and replace any of the crops in your own store."


def _crop(view: View, crop: int) -> str:
    return f"Pays {view.payout(crop)} in all, after {view.rules.level[crop]} waterings."


def _buying(view: View, move: Move) -> str:
    if move.kind == Kind.INVEST:
        return (
            f"Pay {move.cost} to fill your next square. It is {_SQUARES[Square(view.next_square)]}."
        )
    paid = f"Pay {move.cost}" + f" to seat {move.target}" * (view.rules.stores > 1)
    if move.kind == Kind.BUY_CROP:
        return f"{paid}. {_crop(view, move.card)}"
    if move.kind == Kind.BUY_BLIND:
        return f"{paid} for the top card of that store's deck."
    rules, new, old = view.rules, move.card, move.replaces
    uses = {
        "Waters": (rules.waters[new], rules.waters[old]),
        "Harvests": (rules.harvests[new], rules.harvests[old]),
        "Fishes": (
            view.fishing_value(new) * rules.fishing,
            view.fishing_value(old) * rules.fishing,
        ),
    }
    swap = [f"{use} {now:g}, not {was:g}." for use, (now, was) in uses.items() if now != was]
    return " ".join(
        [f"Pay {move.cost}." if move.cost else "Free.", *(swap or ["It is no better."])]
    )


def explain(view: View, move: Move, name: Namer) -> str | tuple[str, str]:
    """An upgrade says nothing here, and so shows its card."""
    kind = move.kind
    if move.is_pass and view.phase == Phase.FISH:
        return "come ashore", f"Sell your catch for {view.catch.total(view.rules.pays)}."
    if move.is_pass:
        return _PASSES[Phase(view.phase)]
    if kind in (Kind.WATER, Kind.HARVEST):
        return _tending(view, move, name)
    if kind in (Kind.MINE, Kind.FISH, Kind.CAST_AGAIN, Kind.DISCARD, Kind.REFRESH):
        return _spare_cards(view, move)
    if kind in (Kind.INVEST, Kind.BUY_CROP, Kind.BUY_BLIND, Kind.BUY_TOOL, Kind.TAKE_TOOL):
        return _buying(view, move)
    if kind in (Kind.PLANT, Kind.UNPACK):
        return f"Its harvest pays {view.harvest_pay(move.card, move.plot)} there."
    if kind == Kind.PICKLE:
        farm = view._table.farms[view.seat]
        pickler = farm.upgrades[empty_machine(farm, Effect.PICKLER)].card
        return f"It pays {view.rules.values[pickler][view.rules.band[move.card]]} next turn."
    return {
        Kind.DRAFT: f"{name(move.card)} joins your farm, and the rest are passed on.",
        Kind.SAVE_SEED: "It can be planted again, free, from your next turn.",
        Kind.REPLANT: f"Free. {_crop(view, move.card)}",
        Kind.STOCK: "It can be planted while you water, from your next turn.",
        Kind.DISCOUNT: f"It is listed at {view.price(move.card)}. You get what is paid for it.",
    }.get(Kind(kind), "")
