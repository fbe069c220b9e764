"""Small games as a designer would write them, each with one part to swap."""

TEMPLATE = """\
from pathlib import Path
from balance import kit
{top}

class Rules(kit.BaseRules):
    worth = kit.by_card(int)

class Table(kit.BaseTable):
    deck = kit.pile(60)
    hands = kit.row(kit.pile(10), 2)
    points = kit.row(kit.Wide, 2)
    small = kit.field(kit.Small)
    tally = kit.metric("Anything")

def prepare(rules, setup):
    {prepare}

def setup(rules, table):
    {setup}

def legal_moves(rules, table, moves):
    {moves}

def apply(rules, table, move):
    {apply}
    if table.turns == {turns}:
        table.end = kit.End.FINISHED
    kit.end_turn(table, 1 - table.seat)

def score(rules, table, seat):
    return table.points[seat]

GAME = kit.Game(
    name="toy", title="Toy", rules=Rules, table=Table, prepare=prepare, setup=setup,
    legal_moves=legal_moves, apply=apply, score=score, {declared}
)
"""
HIGH_CARD = {
    "top": "",
    "prepare": "pass",
    "setup": "for card in range(1, 53): table.deck.add(card)\n"
    "    kit.shuffle(rules, table, table.deck, 0)",
    "moves": "moves.add(kit.PASS)",
    "apply": "table.points[table.seat] = card = table.deck.pop()\n"
    "    table.hands[table.seat].add(card)",
    "turns": 2,
    "declared": "",
}
"""Each seat turns up one of 52 cards that are on no sheet."""
DICE = {"setup": "pass", "apply": "table.points[table.seat] += kit.roll(table, 0, 6)", "turns": 6}
PICKING = {
    "setup": "pass",
    "moves": "for amount in range(3): moves.add(1, amount=amount)",
    "apply": "table.points[table.seat] += move.amount",
    "turns": 6,
}
"""No chance at all."""
SUITS = {
    "prepare": "for place, suit in enumerate({'ash', 'elm', 'oak', 'yew', 'fir', 'box'}):\n"
    "        rules.worth[ord(suit[0]) % 13 + 1] = place",
    "apply": "card = table.deck.pop()\n    table.hands[table.seat].add(card)\n"
    "    table.points[table.seat] += rules.worth[card % 13 + 1]",
}
"""What `prepare` makes follows the order of a set."""


def toy(**parts):
    return TEMPLATE.format(**HIGH_CARD | parts)
