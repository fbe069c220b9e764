"""Bazaar: collect goods in secret, and sell a set before a rival spoils it."""

from pathlib import Path

from balance import kit

DECK = 0  # The deck's own stream of luck.
SELL = 1  # A kind of move. 0 is always the pass.
DRAWS, SELLS, LOSES = range(3)  # Events, for replays.


class Good(kit.Card):
    value: kit.Whole = kit.column(ge=0, le=100, description="Points for a set of one")


class Settings(kit.BaseSettings):
    start_hand: int = kit.setting(3, "Cards dealt to each player", 0, 10)
    hand_limit: int = kit.setting(5, "With more cards than this you must sell", 1, 10)
    start_points: kit.PerSeat = kit.setting(0, "Points at the start")


class Rules(kit.BaseRules):
    start_hand = kit.field(int)
    hand_limit = kit.field(int)
    start_points = kit.row(int, kit.MAX_SEATS)
    value = kit.row(int, kit.CARD_ROWS)


class Table(kit.BaseTable):
    deck = kit.pile(kit.MAX_PILE)
    discards = kit.pile(kit.MAX_PILE)
    hands = kit.row(kit.pile(20), kit.MAX_SEATS)
    points = kit.row(int, kit.MAX_SEATS)
    sales = kit.metric("Sets sold")


class View(kit.BaseView):
    @property
    def hand(self):
        """Your cards."""
        return self._table.hands[self.seat]

    @property
    def deck_size(self) -> int:
        """Cards left to draw."""
        return len(self._table.deck)


class Move(kit.BaseMove):
    @property
    def pays(self) -> int:
        """What this sale earns: the good's value, times the size of the set squared."""
        return self._rules.value[self.card] * self.amount * self.amount


def prepare(rules, setup):
    rules.start_hand = setup.settings.start_hand
    rules.hand_limit = setup.settings.hand_limit
    for seat, points in enumerate(setup.by_seat("start_points")):
        rules.start_points[seat] = points
    for good in setup.cards:
        rules.value[good.number] = good.value
    least = (rules.start_hand + 1) * setup.players
    if not least <= sum(good.copies for good in setup.cards) < kit.MAX_PILE:
        raise kit.BadInput(f"The deck needs from {least} to {kit.MAX_PILE - 1} cards.")


def setup(rules, table):
    for card in range(1, rules.card_count + 1):
        kit.add_copies(rules, table.deck, card)
    kit.shuffle(rules, table, table.deck, DECK)
    for seat in range(rules.players):
        table.points[seat] = rules.start_points[seat]
        for _ in range(rules.start_hand):
            card = table.deck.pop()
            table.hands[seat].add(card)
            kit.mark_dealt(table, seat, card)


def start_turn(rules, table):
    card = table.deck.pop()
    table.hands[table.seat].add(card)
    kit.note(table, DRAWS, table.seat, card)


def legal_moves(rules, table, moves):
    hand = table.hands[table.seat]
    if len(hand) <= rules.hand_limit:
        moves.add(kit.PASS)
    for position in range(len(hand)):
        card = hand[position]
        if hand.index(card) == position:  # One move for each good, however many are held.
            moves.add(SELL, card, amount=hand.count(card))


def discard(table, seat, card):
    table.hands[seat].remove(card)
    table.discards.add(card)


def apply(rules, table, move):
    seat = table.seat
    if move.kind == SELL:
        table.points[seat] += move.pays
        table.sales[seat] += 1
        kit.note(table, SELLS, seat, move.card, move.pays, move.amount)
        for _ in range(move.amount):
            discard(table, seat, move.card)
        for rival in range(rules.players):
            if table.hands[rival].count(move.card) > 0:
                discard(table, rival, move.card)
                kit.note(table, LOSES, rival, move.card)
    if seat == rules.players - 1 and len(table.deck) < rules.players:
        table.end = kit.End.FINISHED
    kit.end_turn(table, (seat + 1) % rules.players)


def score(rules, table, seat):
    return table.points[seat]


def redeal(rules, table, seat):
    kit.redeal_piles(rules, table, table.hands, table.deck, seat, DECK)


def give(rules, table, seat, card):
    table.hands[seat].add(card)


GAME = kit.Game(
    name="bazaar", title="Bazaar", max_players=4,
    settings=Settings, sheets=(Good,), sheet_folder=Path(__file__).with_name("bazaar-cards"),
    rules=Rules, table=Table, view=View, move=Move,
    prepare=prepare, setup=setup, start_turn=start_turn, legal_moves=legal_moves,
    apply=apply, score=score, redeal=redeal, give=give,
    story={
        DRAWS: kit.private("{seat} draws {card}.", others="{seat} draws a card."),
        SELLS: "{seat} sells {other} {card} for {amount} point{s}.",
        LOSES: "{seat} has to throw away 1 {card}.",
    },
    move_words={SELL: "sell {amount} {card}"},
    card_moves=(SELL,),
    levers=(kit.Payout("value", least=1, most=10),),
    handicap=kit.Handicap("start_points", "starting point"),
)  # fmt: skip
