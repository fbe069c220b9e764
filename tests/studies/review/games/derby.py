"""A fair race, with a setting for each flaw. Draw a card, and play it or not, and roll a die."""

from pathlib import Path

from balance import kit

PLAY = 1
DECK, DICE = 0, 1


class Card(kit.Card):
    value: kit.Whole = kit.column(ge=-50, le=50)


class Settings(kit.BaseSettings):
    head_start: int = kit.setting(0, "For the first seat", 0, 50)
    snowball: int = kit.setting(0, "What the leader gains each round", 0, 50)
    coarseness: int = kit.setting(1, "Scores count in whole multiples of this", 1, 200)
    stall_odds: int = kit.setting(0, "Games in 100 that stall", 0, 100)


class Rules(kit.BaseRules):
    head_start = snowball = coarseness = stall_odds = kit.field(int)
    value = kit.by_card(int)


class Table(kit.BaseTable):
    deck = kit.pile(100)
    gone = kit.pile(100)
    points = kit.row(int, kit.MAX_SEATS)
    card = kit.field(int)


class Move(kit.BaseMove):
    @property
    def gain(self):
        return self._rules.value[self.card]


def prepare(rules, setup):
    for name in ("head_start", "snowball", "coarseness", "stall_odds"):
        setattr(rules, name, getattr(setup.settings, name))
    for card in setup.cards:
        rules.value[card.number] = card.value


def setup(rules, table):
    for card in range(1, rules.card_count + 1):
        for _ in range(4):
            table.deck.add(card)
    kit.shuffle(rules, table, table.deck, DECK)
    table.points[0] = rules.head_start


def start_turn(rules, table):
    table.card = table.deck.pop()
    table.gone.add(table.card)


def legal_moves(rules, table, moves):
    moves.add(kit.PASS)
    moves.add(PLAY, table.card)


def leads(rules, table, seat):
    others = 0
    for other in range(rules.players):
        others += table.points[other] >= table.points[seat]
    return others == 1


def apply(rules, table, move):
    table.points[table.seat] += move.gain + kit.roll(table, DICE, 12)
    if table.seat == rules.players - 1:
        for seat in range(rules.players):
            if leads(rules, table, seat):
                table.points[seat] += rules.snowball
    if table.turns == 8 * rules.players:
        stalls = kit.roll(table, DICE, 100) <= rules.stall_odds
        table.end = kit.End.STALLED if stalls else kit.End.FINISHED
    kit.end_turn(table, kit.seat_after(rules, table.seat))


def score(rules, table, seat):
    return table.points[seat] // rules.coarseness


GAME = kit.Game(
    name="derby",
    title="Derby",
    max_players=3,
    settings=Settings,
    sheets=(Card,),
    sheet_folder=Path(__file__).with_name("derby-cards"),
    rules=Rules,
    table=Table,
    move=Move,
    prepare=prepare,
    setup=setup,
    start_turn=start_turn,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    card_moves=(PLAY,),
    groups=(kit.Group("Card", "Cards", got_by="drawn"),),
)
