"""Picnic, a draft: everyone keeps a card at once, and passes the rest to the left."""

from pathlib import Path

from balance import kit

DECK, KEEP, KEEPS = 0, 1, 0
HAND = 7


class Food(kit.Card):
    points: kit.Whole = kit.column(ge=0, le=100, description="For each copy")
    for_a_pair: kit.Whole = kit.column(ge=0, le=100, description="For each two copies")


class Rules(kit.BaseRules):
    points = for_a_pair = kit.by_card(int)


class Table(kit.BaseTable):
    deck = kit.pile(kit.MAX_PILE)
    hands = baskets = kit.row(kit.pile(HAND + 2), kit.MAX_SEATS)
    seen = kit.field(kit.Seen)


class View(kit.BaseView):
    @property
    def hand(self):
        """The cards that you are choosing from."""
        return self._table.hands[self.seat]

    def basket(self, seat):
        """The cards that a seat has kept."""
        return self._table.baskets[seat]


def prepare(rules, setup):
    for food in setup.cards:
        rules.points[food.number], rules.for_a_pair[food.number] = food.points, food.for_a_pair
    if not HAND * setup.players <= sum(food.copies for food in setup.cards) < kit.MAX_PILE:
        raise kit.BadInput(f"The deck needs {HAND} cards a player, and fewer than {kit.MAX_PILE}.")


def setup(rules, table):
    for card in range(1, rules.card_count + 1):
        kit.add_copies(rules, table.deck, card)
    kit.shuffle(rules, table, table.deck, DECK)
    for seat in range(rules.players):
        for _ in range(HAND):
            table.hands[seat].add(table.deck.pop())


def legal_moves(rules, table, moves):
    moves.add_cards(table.hands[table.seat], KEEP)


def apply(rules, table, move):
    """Called for each seat, once all have chosen."""
    table.hands[table.seat].remove(move.card)
    table.seen.remove(table.seat, move.card)
    table.baskets[table.seat].add(move.card)
    kit.note(table, KEEPS, table.seat, move.card)


def reveal(rules, table):
    kit.pass_hands(rules, table.hands, table.seen)
    if len(table.hands[0]) == 0:
        table.end = kit.End.FINISHED
    kit.end_turn(table, 0)


def score(rules, table, seat):
    basket = table.baskets[seat]
    pairs = sum(basket.count(card) // 2 * rules.for_a_pair[card] for card in basket.different())
    return basket.total(rules.points) + pairs


def redeal(rules, table, seat):
    kit.redeal_piles(rules, table, table.hands, table.deck, seat, DECK, table.seen)


GAME = kit.Game(
    name="picnic", title="Picnic", max_players=5,
    sheets=(Food,), sheet_folder=Path(__file__).with_name("picnic-cards"),
    rules=Rules, table=Table, view=View, prepare=prepare, setup=setup,
    legal_moves=legal_moves, apply=apply, reveal=reveal, score=score, redeal=redeal,
    story={KEEPS: kit.public("{seat} keeps {card}.")}, move_words={KEEP: "keep {card}"},
    card_moves=(KEEP,), groups=(kit.Group("Card", "Foods", got_by="chosen"),),
    levers=(kit.Payout("points", 0, 9),),
)  # fmt: skip
