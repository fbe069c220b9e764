"""Courtship: hold one card, draw one, play one. Be last in, or hold the highest rank."""

from balance import kit

AIMED = ("guess", "peek", "duel", "force discard", "swap")
EFFECTS = kit.Effects(*AIMED, "shield", "must play with TARGETS", "lose if discarded")


class Courtier(kit.Card):
    rank: kit.Whole = kit.column(ge=0, le=20, description="The highest wins a duel or a showdown")
    effect: EFFECTS = kit.column("", description="What it does")


class Settings(kit.BaseSettings):
    tokens: int = kit.setting(0, "Tokens to win. 0 is 7, 5 or 4, by players", 0, 20)
    start_tokens: kit.PerSeat = kit.setting(0, "Tokens at the start")


class Player(kit.Player):
    hand = kit.pile(seen_by=kit.OWNER)
    played = kit.pile(seen_by=kit.EVERYONE)
    points = kit.field(int, start="start_tokens")
    shielded = kit.field(bool)
    guesses, hits = kit.metric("Guesses made"), kit.metric("Guesses that were right")


class Table(kit.Table):
    deck, face_up = kit.deck(Courtier), kit.pile(seen_by=kit.EVERYONE)
    players = kit.seats(Player)


def deal(rules, table):
    table.gather(table.deck)
    table.deck.deal(table.face_up, 3 if rules.players == 2 else 0)
    for player in table.players:
        player.shielded = False
        table.deck.deal(player.hand)


def plays(rules, me):
    does = rules.effects.does
    for card in me.hand:
        if any(rules.effects.covers(other, "must play with", card) for other in me.hand):
            continue
        needs_rival = does(card, "peek") or does(card, "duel") or does(card, "swap")
        for target in me.and_rivals:
            is_open = target != me and not target.shielded
            if is_open and does(card, "guess"):
                for named in range(1, rules.card_count + 1):
                    if not does(named, "guess"):
                        yield "aim {card} at {player}, guessing {card}", card, target, named
            elif (is_open and needs_rival) or (does(card, "force discard") and not target.shielded):
                yield "aim {card} at {player}", card, target
        is_aimed = (needs_rival or does(card, "guess")) and not all(r.shielded for r in me.rivals)
        if not is_aimed and not does(card, "force discard"):
            yield "play {card}", card


def discard(rules, player, card, is_out=False):
    player.hand.move(card, player.played)
    if is_out or rules.effects.does(card, "lose if discarded"):
        player.hand.move_all_to(player.played)
        player.leave_round()


def turn(rules, table, me):
    me.shielded = False
    table.deck.draw(me.hand)
    move = me.choose(plays(rules, me))
    card, them, does = move.card, move.player, rules.effects.does
    discard(rules, me, card)
    me.shielded = does(card, "shield")
    if move == "aim" and does(card, "guess"):
        me.guesses, me.hits = me.guesses + 1, me.hits + (move.amount in them.hand)
        if move.amount in them.hand:
            discard(rules, them, move.amount, is_out=True)
    elif move == "aim" and does(card, "force discard"):
        discard(rules, them, them.hand.top)
        table.deck.draw(them.hand, int(them.is_in))
    elif move == "aim" and does(card, "swap"):
        me.hand.swap(them.hand)
    elif move == "aim":
        me.look_at(them.hand)
        if does(card, "duel"):
            them.look_at(me.hand)
            if rules.rank[me.hand.top] != rules.rank[them.hand.top]:
                loser = min(me, them, key=lambda player: rules.rank[player.hand.top])
                discard(rules, loser, loser.hand.top, is_out=True)
    if len(table.deck) <= 1 or len(table.still_in) == 1:
        rank = rules.rank
        best = max(table.players, key=lambda p: (p.is_in, rank[p.hand.top], p.played.total(rank)))
        best.points += 1
        if best.points >= (rules.tokens or (7, 5, 4)[rules.players - 2]):
            table.finish()
        best.go_first()
        table.end_round()


GAME = kit.Game(
    name="courtship", max_players=4, settings=Settings, table=Table, before_round=deal, turn=turn
)
