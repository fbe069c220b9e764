"""Tricks with 24 plain cards and no sheet: follow suit, and take the most."""

from balance import kit

PLAY, RANKS, SUITS, HAND = 1, 6, 4, 7


def suit_of(card):
    return (card - 1) // RANKS


class Table(kit.BaseTable):
    deck = trick = played = kit.pile(RANKS * SUITS)
    hands = kit.row(kit.pile(HAND), kit.MAX_SEATS)
    taken = kit.row(int, kit.MAX_SEATS)
    best, leader = kit.field(int), kit.field(int)


def beats(table, card):
    if len(table.trick) == 0 or suit_of(card) == suit_of(table.best):
        return len(table.trick) == 0 or card > table.best
    return suit_of(card) == 0


class View(kit.BaseView):
    @property
    def hand(self):
        return self._table.hands[self.seat]

    @property
    def trick(self):
        return self._table.trick

    @property
    def played(self):
        return self._table.played

    @property
    def taken(self):
        return self._table.taken

    @property
    def suits_held(self):
        """A dictionary, which will not compile."""
        return len({suit_of(card): None for card in self.hand}.copy().keys() | set())


class Move(kit.BaseMove):
    @property
    def rank(self):
        return (self.card - 1) % RANKS

    @property
    def leads_the_trick(self):
        return beats(self._table, self.card)


def setup(rules, table):
    for card in range(1, RANKS * SUITS + 1):
        table.deck.add(card)
    kit.shuffle(rules, table, table.deck, 0)
    for seat in range(rules.players):
        for _ in range(HAND):
            table.hands[seat].add(table.deck.pop())


def legal_moves(rules, table, moves):
    hand, led, can_follow = table.hands[table.seat], -1, False
    if len(table.trick):
        led = suit_of(table.trick[0])
    for card in hand:
        can_follow |= suit_of(card) == led
    for card in hand:
        moves.add_if(suit_of(card) == led or not can_follow, PLAY, card)


def apply(rules, table, move):
    if beats(table, move.card):
        table.best, table.leader = move.card, table.seat
    table.hands[table.seat].remove(move.card)
    table.trick.add(move.card)
    if len(table.trick) < rules.players:
        kit.end_turn(table, kit.seat_after(rules, table.seat))
        return
    table.taken[table.leader] += 1
    table.trick.move_all_to(table.played)
    if len(table.hands[0]) == 0:
        table.end = kit.End.FINISHED
    kit.end_turn(table, table.leader)


def score(rules, table, seat):
    return table.taken[seat]


GAME = kit.Game(
    name="tricks",
    title="Tricks",
    max_players=3,
    table=Table,
    view=View,
    move=Move,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
)
