"""Tinkers, a deck-builder whose cards are written in its sheet: play your hand, and buy a card."""

from pathlib import Path
from typing import Annotated

from balance import kit

BUY = 1
BUYS, PLAYS, MELTS = range(3)
COINS, DRAW, FAME, MELT = range(1, 5)
WHEN_BOUGHT = kit.FIRST_TRIGGER
HAND, ROUNDS, ROOM = 5, 15, 300

EFFECTS = kit.Effects(
    kit.Verb(COINS, "coins N", "Spend that much more this turn"),
    kit.Verb(DRAW, "draw N", "Draw that many cards, and play them"),
    kit.Verb(FAME, "fame N", "Score that many points"),
    kit.Verb(MELT, "melt TARGETS", "Remove a match from your discards, for good"),
    kit.Trigger(WHEN_BOUGHT, "when bought", "Once, as the card is bought"),
)


class Gadget(kit.Card):
    cost: kit.Whole = kit.column(ge=0, le=100, description="Coins to buy it")
    starter: kit.Whole = kit.column(0, ge=0, le=20, description="Copies in each starting deck")
    effect: Annotated[str, EFFECTS] = kit.column("", description="What it does when played")


class Rules(kit.BaseRules):
    cost = starter = kit.by_card(int)
    effects = kit.field(kit.CardEffects)


class Table(kit.BaseTable):
    supply = kit.by_card(int)
    decks = discards = kit.row(kit.pile(ROOM), kit.MAX_SEATS)
    in_play = melted = kit.pile(4 * ROOM)
    coins = kit.field(int)
    fame = kit.row(int, kit.MAX_SEATS)
    pending = kit.field(kit.Pending)


class Move(kit.BaseMove):
    @property
    def cost(self) -> int:
        """What the card costs."""
        return self._rules.cost[self.card]


def prepare(rules, setup):
    kit.load_effects(rules.effects, setup.cards)
    for gadget in setup.cards:
        rules.cost[gadget.number], rules.starter[gadget.number] = gadget.cost, gadget.starter
    if sum(gadget.starter for gadget in setup.cards) > ROOM - ROUNDS:
        raise kit.BadInput(f"A starting deck holds at most {ROOM - ROUNDS} cards.")


def setup(rules, table):
    for card in range(1, rules.card_count + 1):
        table.supply[card] = rules.copies[card]
        for seat in range(rules.players):
            for _ in range(rules.starter[card]):
                table.discards[seat].add(card)


def draw_and_play(rules, table, count):
    seat = table.seat
    for _ in range(count):
        card = kit.draw(rules, table, table.decks[seat], table.discards[seat], seat)
        if card != kit.NO_CARD:
            table.in_play.add(card)
            kit.note(table, PLAYS, seat, card)
            table.pending.add(rules.effects, card, seat)


def resolve(rules, table):
    while table.pending.next(rules.effects, table):
        effect, discards = rules.effects[table.pending.index], table.discards[table.seat]
        if effect.verb == COINS:
            table.coins += effect.amount
        elif effect.verb == FAME:
            table.fame[table.seat] += effect.amount
        elif effect.verb == DRAW:
            draw_and_play(rules, table, effect.amount)
        elif any(effect.targets(card) for card in discards):
            card = max(card for card in discards if effect.targets(card))
            discards.remove(card)
            table.melted.add(card)
            kit.note(table, MELTS, table.seat, card)


def start_turn(rules, table):
    table.coins = 0
    draw_and_play(rules, table, HAND)
    resolve(rules, table)


def legal_moves(rules, table, moves):
    moves.add(kit.PASS)
    for card in range(1, rules.card_count + 1):
        moves.add_if(table.supply[card] > 0 and rules.cost[card] <= table.coins, BUY, card)


def apply(rules, table, move):
    if move.kind == BUY:
        table.supply[move.card] -= 1
        table.in_play.add(move.card)
        kit.note(table, BUYS, table.seat, move.card)
        table.pending.add(rules.effects, move.card, table.seat, WHEN_BOUGHT)
        resolve(rules, table)
    table.in_play.move_all_to(table.discards[table.seat])
    if table.turns == ROUNDS * rules.players:
        table.end = kit.End.FINISHED
    kit.end_turn(table, kit.seat_after(rules, table.seat))


def score(rules, table, seat):
    return table.fame[seat]


def redeal(rules, table, seat):
    for each in range(rules.players):
        kit.shuffle(rules, table, table.decks[each], each)


GAME = kit.Game(
    name="tinkers", title="Tinkers", max_players=4,
    sheets=(Gadget,), sheet_folder=Path(__file__).with_name("tinkers-cards"),
    rules=Rules, table=Table, move=Move, prepare=prepare, setup=setup, start_turn=start_turn,
    legal_moves=legal_moves, apply=apply, score=score, redeal=redeal,
    story={
        PLAYS: kit.public("{seat} plays {card}."),
        BUYS: "{seat} buys {card}.",
        MELTS: "{seat} melts {card}.",
    },
    move_words={BUY: "buy {card}"}, card_moves=(BUY,),
    groups=(kit.Group("Card", "Gadgets", got_by="bought"),), levers=(kit.Price("cost", 0, 12),),
)  # fmt: skip
