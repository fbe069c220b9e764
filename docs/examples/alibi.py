"""Alibi, a deduction game in rounds: work out who a rival is before they name you."""

from balance import kit


class Suspect(kit.Card):
    loot: kit.Whole = kit.column(ge=0, le=20, description="Points for ending a round as this one")


class Settings(kit.BaseSettings):
    goal: int = kit.setting(10, "Points that win", 1, 100)


class Player(kit.Player):
    identity = kit.slot(seen_by=kit.OWNER)
    points = kit.field(int)


class Table(kit.Table):
    deck = kit.deck(Suspect)
    cleared = kit.pile(seen_by=kit.EVERYONE)
    players = kit.seats(Player)


def deal(rules, table):
    table.gather(table.deck)
    for player in table.players:
        table.deck.deal(player.identity)


def actions(rules, me):
    yield "look at the top two cards"
    yield "change your identity"
    for rival in me.rivals:
        for card in range(1, rules.card_count + 1):
            yield "accuse {player} of being {card}", rival, card


def turn(rules, table, me):
    action = me.choose(actions(rules, me))
    if action == "accuse":
        loser = action.player if action.player.identity.top == action.card else me
        loser.identity.move_all_to(table.cleared)
        loser.leave_round()
    elif action == "change your identity":
        me.identity.move_all_to(table.cleared)
        table.deck.draw(me.identity)
    else:
        me.look_at(table.deck, top=2)
        table.deck.move(table.deck.top, table.deck, under=True)
        table.deck.draw(table.cleared)
    if len(table.still_in) == 1 or not table.deck:
        table.end_round()


def share_the_loot(rules, table):
    for player in table.still_in:
        player.identity.reveal()
        player.points += rules.loot[player.identity.top]
    if any(player.points >= rules.goal for player in table.players):
        table.finish()
    min(table.players, key=lambda player: player.points).go_first()


GAME = kit.Game(
    name="alibi",
    max_players=5,
    settings=Settings,
    table=Table,
    before_round=deal,
    turn=turn,
    after_round=share_the_loot,
    card_moves=(),
)
