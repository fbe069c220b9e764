"""A game small enough to solve. Draw a ticket, and then perhaps hire a stall."""

from pathlib import Path

from balance import kit

HIRE = 1


class Ticket(kit.Card):
    sheet = "tickets"
    value: kit.Whole = kit.column(ge=-9, le=9)
    ends: kit.Flag = False
    again: kit.Flag = False

    @property
    def group(self):
        return "Ticket"


class Stall(kit.Card):
    sheet = "stalls"
    price: kit.Whole = kit.column(ge=0, le=20)
    pays: kit.Whole = kit.column(ge=0, le=20)
    burns: kit.Whole = 0
    partner: str = ""
    bonus: kit.Whole = 0

    @property
    def group(self):
        return "Stall"


class Settings(kit.BaseSettings):
    picky: bool = kit.setting(False, "Whether a Debt on top of the deck is left there")


class Rules(kit.BaseRules):
    value = ends = again = price = pays = burns = partner = bonus = kit.by_card(int)
    tickets = kit.field(int)
    picky = kit.field(bool)


class Table(kit.BaseTable):
    deck = kit.pile(20)
    gone = kit.pile(20)
    stalls = kit.row(kit.listing(40), kit.MAX_SEATS)
    points = kit.row(int, kit.MAX_SEATS)
    ticket = kit.field(int)


def prepare(rules, setup):
    rules.tickets, rules.picky = len(setup.cards.of(Ticket)), setup.settings.picky
    for card in setup.cards:
        for column in ("value", "ends", "again", "price", "pays", "burns", "bonus"):
            getattr(rules, column)[card.number] = getattr(card, column, 0)
        if getattr(card, "partner", ""):
            rules.partner[card.number] = setup.cards.number_of(card.partner)


def setup(rules, table):
    for card in range(1, rules.tickets + 1):
        kit.add_copies(rules, table.deck, card)
    kit.shuffle(rules, table, table.deck, 0)


def start_turn(rules, table):
    if rules.picky and rules.value[table.deck[len(table.deck) - 1]] < 0:
        table.end = kit.End.FINISHED
        return
    table.ticket = table.deck.pop()
    table.gone.add(table.ticket)
    table.points[table.seat] += rules.value[table.ticket]


def legal_moves(rules, table, moves):
    moves.add(kit.PASS)
    for card in range(rules.tickets + 1, rules.card_count + 1):
        moves.add_if(table.stalls[table.seat].count(card) == 0, HIRE, card)


def give(rules, table, seat, card):
    table.stalls[seat].add(card)


def apply(rules, table, move):
    if move.kind == HIRE:
        table.points[table.seat] -= rules.price[move.card]
        give(rules, table, table.seat, move.card)
    last = rules.burns[move.card] + 1
    if rules.ends[table.ticket] or len(table.deck) < last:
        table.end = kit.End.FINISHED
    elif move.kind == HIRE:
        for _ in range(rules.burns[move.card]):
            table.gone.add(table.deck.pop())
    kit.end_turn(table, table.seat if rules.again[table.ticket] else 1 - table.seat)


def score(rules, table, seat):
    points = table.points[seat]
    for card in table.stalls[seat]:
        has_partner = table.stalls[seat].count(rules.partner[card]) > 0
        points += rules.pays[card] + rules.bonus[card] * has_partner
    return points


GAME = kit.Game(
    name="fete",
    title="Fete",
    settings=Settings,
    sheets=(Ticket, Stall),
    sheet_folder=Path(__file__).with_name("fete-cards"),
    rules=Rules,
    table=Table,
    prepare=prepare,
    setup=setup,
    start_turn=start_turn,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    give=give,
    card_moves=(HIRE,),
    groups=(
        kit.Group("Stall", "Stalls", got_by="bought"),
        kit.Group("Ticket", "Tickets", giftable=False, got_by="drawn"),
    ),
    levers=(kit.Price("price", 0, 9), kit.Payout("value", -4, 6)),
)
