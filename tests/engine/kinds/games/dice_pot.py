"""One game, won in each of the ways. Everyone rolls a die, and makes one choice.

KEEP scores the roll. SHARE scores nothing, and gives the player two seats on the roll plus 1.
GAMBLE
scores 50 one time in ten. Each player starts with a charm, of which Clover is worth 2.
"""

from pathlib import Path

from balance import kit

DECK, GAMBLES, FIRST_DIE = 0, 1, 2
KEEP, SHARE, GAMBLE = 1, 2, 3


class Charm(kit.Card):
    points: kit.Whole = kit.column(ge=0, le=100)


class Settings(kit.BaseSettings):
    goal: int = kit.setting(9, "What the table needs, when it plays together", 0, 200)
    start: kit.PerSeat = kit.setting(0, "Points at the start")


class Rules(kit.BaseRules):
    goal = kit.field(int)
    start = kit.row(int, kit.MAX_SEATS)
    points = kit.by_card(int)


class Table(kit.BaseTable):
    deck = kit.pile(20)
    charms = kit.row(kit.pile(4), kit.MAX_SEATS)
    roll = kit.field(int)
    points = kit.row(int, kit.MAX_SEATS)


class View(kit.BaseView):
    @property
    def roll(self) -> int:
        return self._table.roll


def prepare(rules, setup):
    rules.goal = setup.settings.goal
    for seat, points in enumerate(setup.by_seat("start")):
        rules.start[seat] = points
    for charm in setup.cards:
        rules.points[charm.number] = charm.points


def setup(rules, table):
    for seat in range(rules.players):
        for card in range(1, rules.card_count + 1):
            kit.add_copies(rules, table.deck, card)
        kit.shuffle(rules, table, table.deck, DECK)
        table.charms[seat].add(table.deck[0])
        kit.mark_dealt(table, seat, table.deck[0])
        table.deck.clear()


def start_turn(rules, table):
    table.roll = kit.roll(table, FIRST_DIE + table.seat, 6)


def legal_moves(rules, table, moves):
    for kind in (KEEP, SHARE, GAMBLE):
        moves.add(kind)


def apply(rules, table, move):
    if move.kind == KEEP:
        table.points[table.seat] += table.roll
    elif move.kind == SHARE:
        table.points[(table.seat + 2) % rules.players] += table.roll + 1
    else:
        table.points[table.seat] += 50 * (kit.roll(table, GAMBLES, 10) == 1)
    if table.turns == rules.players:
        table.end = kit.End.FINISHED
    kit.end_turn(table, kit.seat_after(rules, table.seat))


def score(rules, table, seat):
    return table.points[seat] + table.charms[seat].total(rules.points) + rules.start[seat]


def beyond_goal(rules, table, seat):
    return sum(score(rules, table, each) for each in range(rules.players)) - rules.goal + 1


def give(rules, table, seat, card):
    table.charms[seat].add(card)


def declared(name, **how):
    return kit.Game(
        name=name,
        title=name.title(),
        settings=Settings,
        sheets=(Charm,),
        sheet_folder=Path(__file__).with_name("pot-cards"),
        rules=Rules,
        table=Table,
        view=View,
        prepare=prepare,
        setup=setup,
        start_turn=start_turn,
        legal_moves=legal_moves,
        apply=apply,
        score=score,
        give=give,
        nothing_hidden=True,
        handicap=kit.Handicap("start", "starting point"),
        levers=(kit.Payout("points", 0, 9),),
        **how,
    )
