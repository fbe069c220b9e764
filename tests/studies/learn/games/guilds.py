"""A deck-builder: play your whole hand, buy one card, and own the most points."""

from pathlib import Path

from balance import kit

BUY, HAND, LAST_ROUND, ROOM = 1, 5, 30, 80


class Ware(kit.Card):
    cost: kit.Whole = kit.column(ge=0, le=20, description="Coins to buy it")
    coins: kit.Whole = kit.column(ge=0, le=20, description="Coins when played")
    points: kit.Whole = kit.column(ge=0, le=20, description="Points at the end")
    draws: kit.Whole = kit.column(ge=0, le=5, description="Cards drawn when played")
    starts: kit.Whole = kit.column(ge=0, le=10, description="Copies in each first deck")


class Rules(kit.BaseRules):
    cost = coins = points = draws = starts = kit.by_card(int)


class Table(kit.BaseTable):
    decks = discards = owned = kit.row(kit.pile(ROOM), kit.MAX_SEATS)
    in_play = kit.pile(ROOM)
    left = kit.by_card(int)
    coins = kit.field(int)


def score(rules, table, seat):
    return table.owned[seat].total(rules.points)


class View(kit.BaseView):
    @property
    def coins(self):
        return self._table.coins

    def left(self, ware):
        return self._table.left[ware]

    def owned(self, seat):
        return self._table.owned[seat]

    def score(self, seat):
        return score(self._rules, self._table, seat)


def spare_coins(view, move):
    """The coins that this purchase leaves unspent."""
    return view.coins - view.rules.cost[move.card]


def prepare(rules, setup):
    for ware in setup.cards:
        for name in ("cost", "coins", "points", "draws", "starts"):
            getattr(rules, name)[ware.number] = getattr(ware, name)


def gain(table, seat, card):
    table.owned[seat].add(card)
    table.discards[seat].add(card)


def setup(rules, table):
    for card in range(1, rules.card_count + 1):
        table.left[card] = rules.copies[card]
        for seat in range(rules.players):
            for _ in range(rules.starts[card]):
                gain(table, seat, card)


def start_turn(rules, table):
    seat, to_draw = table.seat, HAND
    while to_draw:
        card = kit.draw(rules, table, table.decks[seat], table.discards[seat], seat)
        if not card:
            break
        table.in_play.add(card)
        to_draw += rules.draws[card] - 1
    table.coins = table.in_play.total(rules.coins)


def legal_moves(rules, table, moves):
    moves.add(kit.PASS)
    for card in range(1, rules.card_count + 1):
        moves.add_if(table.left[card] > 0 and rules.cost[card] <= table.coins, BUY, card)


def apply(rules, table, move):
    seat = table.seat
    if move.kind == BUY:
        table.left[move.card] -= 1
        gain(table, seat, move.card)
    table.in_play.move_all_to(table.discards[seat])
    is_sold_out = move.kind == BUY and rules.points[move.card] > 3 and not table.left[move.card]
    if is_sold_out or table.turns == LAST_ROUND * rules.players:
        table.end = kit.End.FINISHED
    kit.end_turn(table, kit.seat_after(rules, seat))


GAME = kit.Game(
    name="guilds",
    title="Guilds",
    min_players=1,
    max_players=4,
    sheets=(Ware,),
    sheet_folder=Path(__file__).with_name("guilds-cards"),
    rules=Rules,
    table=Table,
    view=View,
    prepare=prepare,
    setup=setup,
    start_turn=start_turn,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    move_words={BUY: "buy {card}"},
    card_moves=(BUY,),
    features=(spare_coins,),
)
