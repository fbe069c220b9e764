"""Courtship again, with its view, its story and what each seat has seen all written by hand."""

from pathlib import Path

from courtship import Courtier

from balance import kit

PLAY, AIM, ACCUSE = 1, 2, 3
DRAWS, PLAYS, AIMS, ACCUSES, IS_OUT = range(5)
AIMED = ("peek", "duel", "swap", "force discard")
VERBS = (*AIMED, "guess", "shield", "must play with", "lose if discarded")
PEEK, DUEL, SWAP, FORCE, GUESS, SHIELD, MUST, FATAL = range(8)


class Rules(kit.BaseRules):
    rank = verb = kit.by_card(int)
    binds = kit.by_card(bool)
    """Whether holding it forces the card that says so to be played."""


class Table(kit.BaseTable):
    deck = face_up = kit.pile(20)
    hands = played = kit.row(kit.pile(20), kit.MAX_SEATS)
    is_out = shielded = kit.row(bool, kit.MAX_SEATS)
    points = kit.row(int, kit.MAX_SEATS)
    seen = kit.field(kit.Seen)


class View(kit.BaseView):
    @property
    def hand(self):
        return self._table.hands[self.seat]

    @property
    def face_up(self):
        return self._table.face_up

    @property
    def deck_size(self):
        return len(self._table.deck)

    def played(self, seat):
        return self._table.played[seat]

    def points(self, seat):
        return self._table.points[seat]

    def known(self, seat):
        """The card that you have seen in that hand, or 0."""
        cards = range(1, self._rules.card_count + 1)
        return max(card * (self._table.seen.count(seat, card, self.seat) > 0) for card in cards)


def prepare(rules, setup):
    for card in setup.cards:
        text = str(card.effect)
        rules.rank[card.number] = card.rank
        rules.verb[card.number] = next(n for n, verb in enumerate(VERBS) if text.startswith(verb))
        rules.binds[card.number] = any(card.name in str(other.effect) for other in setup.cards)


def draw(table, seat):
    card = table.deck.pop()
    table.hands[seat].add(card)
    kit.note(table, DRAWS, seat, card)


def deal(rules, table):
    table.deck.clear()
    table.face_up.clear()
    kit.wipe(table.seen)
    for card in range(1, rules.card_count + 1):
        kit.add_copies(rules, table.deck, card)
    kit.shuffle(rules, table, table.deck, 0)
    for _ in range(3):
        table.face_up.add(table.deck.pop())
    for seat in range(2):
        table.hands[seat].clear()
        table.played[seat].clear()
        table.is_out[seat] = table.shielded[seat] = False
        draw(table, seat)


def start_turn(rules, table):
    draw(table, table.seat)


def legal_moves(rules, table, moves):
    hand, rival = table.hands[table.seat], 1 - table.seat
    is_bound = any(rules.verb[card] == MUST for card in hand)
    for card in hand.different():
        verb, is_open = rules.verb[card], not table.shielded[rival]
        if is_bound and rules.binds[card]:
            continue
        moves.add_if(verb == FORCE, AIM, card, table.seat)
        moves.add_if(verb <= FORCE and is_open, AIM, card, rival)
        moves.add_if(verb > GUESS or (verb != FORCE and not is_open), PLAY, card)
        for named in range(1, rules.card_count + 1):
            can_name = verb == GUESS and is_open and rules.verb[named] != GUESS
            moves.add_if(can_name, ACCUSE, card, rival, named)


def lay_down(rules, table, seat, card):
    table.hands[seat].remove(card)
    table.seen.remove(seat, card)
    table.played[seat].add(card)
    table.is_out[seat] |= rules.verb[card] == FATAL


def aim(rules, table, verb, me, other):
    mine, theirs = table.hands[me][0], table.hands[other][0]
    if verb == FORCE:
        lay_down(rules, table, other, theirs)
        draw(table, other)
        return
    if verb == SWAP:
        kit.wipe(table.seen)
        table.hands[me][0], table.hands[other][0] = theirs, mine
    table.seen.add(other, table.hands[other][0], me)
    if verb != PEEK:
        table.seen.add(me, table.hands[me][0], other)
    if verb == DUEL and rules.rank[mine] != rules.rank[theirs]:
        table.is_out[me if rules.rank[mine] < rules.rank[theirs] else other] = True


def standing_in_round(rules, table, seat):
    rank = rules.rank[table.hands[seat][0]]
    return -1 if table.is_out[seat] else 1000 * rank + table.played[seat].total(rules.rank)


def apply(rules, table, move):
    me, verb = table.seat, rules.verb[move.card]
    lay_down(rules, table, me, move.card)
    table.shielded[me] = verb == SHIELD
    if move.kind == PLAY:
        kit.note(table, PLAYS, me, move.card)
    elif move.kind == AIM:
        kit.note(table, AIMS, me, move.card, other=move.target)
        aim(rules, table, verb, me, move.target)
    else:
        kit.note(table, ACCUSES, me, move.card, other=move.amount)
        table.is_out[move.target] |= move.amount in table.hands[move.target]
    mover = 1 - me
    if table.is_out[0] or table.is_out[1] or len(table.deck) <= 1:
        mover = int(standing_in_round(rules, table, 1) > standing_in_round(rules, table, 0))
        kit.note(table, IS_OUT, 1 - mover)
        table.points[mover] += 1
        if table.points[mover] == 7:
            table.end = kit.End.FINISHED
        deal(rules, table)
    kit.end_turn(table, mover)


def score(rules, table, seat):
    return table.points[seat]


GAME = kit.Game(
    name="courtship-by-moves",
    sheets=(Courtier,),
    sheet_folder=Path(__file__).with_name("courtship-cards"),
    rules=Rules,
    table=Table,
    view=View,
    prepare=prepare,
    setup=deal,
    start_turn=start_turn,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    story={
        DRAWS: kit.private("{seat} draws {card}."),
        PLAYS: "{seat} plays {card}.",
        AIMS: "{seat} aims {card} at {other_seat}.",
        ACCUSES: "{seat} plays {card}, and names {other_card}.",
        IS_OUT: "{seat} loses the round.",
    },
    card_moves=(PLAY, AIM, ACCUSE),
)
