"""Ferryman: pass two cards, name trump, promise your crossings, and dodge the tolls."""

from balance import kit

Suit = kit.one_of(["Oars", "Ropes", "Lamps", "Bells"])


class Card(kit.Card):
    suit: Suit
    rank: kit.Whole = kit.column(ge=1, le=20, description="Higher wins the trick")
    toll: kit.Whole = kit.column(0, ge=0, le=10, description="Points lost for capturing it")


class Settings(kit.BaseSettings):
    hands: int = kit.setting(4, "Hands in a game", 1, 12)
    hand_size: int = kit.setting(8, "Cards dealt to each player", 3, 9)
    pass_count: int = kit.setting(2, "Cards passed before play", 0, 3)
    bonus: int = kit.setting(5, "Points for an exact bid", 0, 20)


class Player(kit.Player):
    hand = kit.pile(seen_by=kit.OWNER)
    parcel = kit.pile(seen_by=kit.OWNER)
    played = kit.slot(seen_by=kit.EVERYONE)
    captured = kit.pile(seen_by=kit.EVERYONE)
    bid = kit.field(int)
    tricks = kit.field(int)
    points = kit.field(int)
    exact = kit.metric("Bids made exactly")


class Table(kit.Table):
    deck = kit.deck(Card)
    trump = kit.field(Suit)
    led = kit.field(Suit)
    players = kit.seats(Player)


def deal(rules, table):
    table.gather(table.deck)
    table.trump = 0
    for player in table.players:
        player.bid = player.tricks = 0
        table.deck.deal(player.hand, rules.hand_size)


def pass_cards(rules, table):
    for _ in range(rules.pass_count):
        table.choose_all("pass {card}", lambda player: player.hand)
        for player in table.players:
            player.hand.move(player.answer.card, player.parcel)
    for player in table.players:
        neighbour = player.next if table.round % 2 else player.previous
        player.parcel.move_all_to(neighbour.hand)


def playable(rules, table, player):
    following = [card for card in player.hand if rules.suit[card] == table.led]
    return following or list(player.hand)


def strength(rules, table, card):
    suit = rules.suit[card]
    return (suit == table.trump, suit == table.led, rules.rank[card])


def play_trick(rules, table, leader):
    table.led = 0
    for player in leader.and_rivals:
        card = player.choose("play {card}", playable(rules, table, player))
        player.hand.move(card, player.played)
        if player is leader:
            table.led = rules.suit[card]
    winner = max(table.players, key=lambda p: strength(rules, table, p.played.top))
    winner.tricks += 1
    table.tell("{player} takes the trick with {card}.", winner, winner.played.top)
    for player in table.players:
        player.played.move_all_to(winner.captured)
    return winner


def play_hand(rules, table):
    deal(rules, table)
    pass_cards(rules, table)
    dealer = table.players[(table.round - 1) % len(table.players)]
    table.trump = dealer.choose("name {Suit} as trump", Suit, may_pass=True)
    for player in dealer.and_rivals:
        bids = list(range(rules.hand_size + 1))
        if player == dealer.previous:
            forbidden = rules.hand_size - sum(p.bid for p in table.players)
            if forbidden in bids:
                bids.remove(forbidden)
        player.bid = player.choose("bid {number}", bids)
    leader = dealer.next
    while leader.hand:
        leader = play_trick(rules, table, leader)
    for player in table.players:
        gained = player.tricks - sum(rules.toll[card] for card in player.captured)
        if player.tricks == player.bid:
            gained += rules.bonus
            player.exact += 1
        player.points += gained
        table.tell("{player} scores {number}.", player, gained)


GAME = kit.Game(
    name="ferryman",
    min_players=3,
    max_players=4,
    settings=Settings,
    table=Table,
    round=play_hand,
    rounds="hands",
)
