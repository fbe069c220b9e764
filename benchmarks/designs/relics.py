"""Take four different cards. The three Relics are worth nothing apart, and most of all together."""

from balance import kit


class Card(kit.Card):
    points: kit.Whole = kit.column(ge=0, le=20)
    tags: kit.Words = kit.column(())


class Settings(kit.BaseSettings):
    bonus: int = kit.setting(16, "For all three Relics", 0, 30)


class Player(kit.Player):
    shelf = kit.deck(Card, seen_by=kit.EVERYONE)
    owned = kit.pile(seen_by=kit.EVERYONE)
    points = kit.field(int)


class Table(kit.Table):
    players = kit.seats(Player)


def turn(rules, table, me):
    card = me.choose("take {card}", me.shelf)
    me.shelf.move(card, me.owned)
    me.points += rules.points[card] + me.roll()


def score(rules, table, player):
    relics = sum(rules.card_is(card, "Relic") for card in player.owned)
    return player.points + rules.bonus * (relics == 3)


GAME = kit.Game(name="relics", settings=Settings, table=Table, turn=turn, rounds=4, score=score)
