"""Courtship, a game of deduction: keep one of two cards, and outlast or outrank the others."""

from balance import kit

EFFECTS = kit.Effects(
    *("guess", "peek", "duel", "shield", "force discard", "swap"),
    *("must play with TARGETS", "lose if discarded"),
)


class Courtier(kit.Card):
    rank: kit.Whole = kit.column(ge=0, le=20)
    effect: EFFECTS = kit.column("")


class Player(kit.Player):
    hand = kit.pile(seen_by=kit.OWNER)
    played = kit.pile(seen_by=kit.EVERYONE)
    shielded = kit.field(bool)
    points = kit.field(int)


class Table(kit.Table):
    deck = kit.deck(Courtier)
    face_up = kit.pile(seen_by=kit.EVERYONE)
    players = kit.seats(Player)


def deal(rules, table):
    table.gather(table.deck)
    table.deck.deal(table.face_up, 3 * (rules.players == 2))
    for player in table.players:
        player.shielded = False
        table.deck.deal(player.hand)


def plays(rules, me):
    effects = rules.effects
    for card in me.hand:
        if any(effects.covers(other, "must play with", card) for other in me.hand):
            continue
        is_aimed = effects.does(card, "force discard")
        if is_aimed:
            yield "aim {card} at {player}", card, me
        for rival in me.rivals:
            if rival.shielded:
                continue
            if effects.does(card, "guess"):
                is_aimed = True
                for named in range(1, rules.card_count + 1):
                    if not effects.does(named, "guess"):
                        yield "with {card} accuse {player} of holding {card}", card, rival, named
            elif (
                effects.does(card, "peek")
                or effects.does(card, "duel")
                or effects.does(card, "swap")
                or effects.does(card, "force discard")
            ):
                is_aimed = True
                yield "aim {card} at {player}", card, rival
        if not is_aimed:
            yield "play {card}", card


def put_out(player):
    player.hand.move_all_to(player.played)
    player.leave_round()


def discard(rules, player, card):
    player.hand.move(card, player.played)
    if rules.effects.does(card, "lose if discarded"):
        put_out(player)


def aim(rules, table, me, card, rival):
    if rules.effects.does(card, "force discard"):
        discard(rules, rival, rival.hand.top)
        if rival.is_in:
            table.deck.draw(rival.hand)
        return
    me.look_at(rival.hand)
    if not rules.effects.does(card, "peek"):
        rival.look_at(me.hand)
    lead = rules.rank[me.hand.top] - rules.rank[rival.hand.top]
    if rules.effects.does(card, "swap"):
        me.hand.swap(rival.hand)
    elif rules.effects.does(card, "duel") and lead:
        put_out(rival if lead > 0 else me)


def turn(rules, table, me):
    table.deck.draw(me.hand)
    play = me.choose(plays(rules, me), aloud=True)
    me.shielded = rules.effects.does(play.card, "shield")
    discard(rules, me, play.card)
    if play == "with" and play.number in play.player.hand:
        put_out(play.player)
    elif play == "aim":
        aim(rules, table, me, play.card, play.player)
    if len(table.deck) <= 1 or len(table.still_in) == 1:
        table.end_round()


def showdown(rules, table):
    winner = max(
        table.still_in,
        key=lambda player: 1000 * rules.rank[player.hand.top] + player.played.total(rules.rank),
    )
    winner.points += 1
    winner.go_first()
    if winner.points == (7 if rules.players == 2 else 8 - rules.players):
        table.finish()


GAME = kit.Game(
    name="courtship",
    max_players=4,
    table=Table,
    before_round=deal,
    turn=turn,
    after_round=showdown,
    card_moves=("play", "aim", "with"),
)
