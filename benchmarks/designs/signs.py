"""Rock, paper, scissors for stakes. Best play shows each sign in proportion to what the other two
are played for."""

from balance import kit

ROCK, PAPER, SCISSORS = 1, 2, 3


class Settings(kit.BaseSettings):
    rock: int = kit.setting(1, "What rock wins", 1, 9)
    paper: int = kit.setting(1, "What paper wins", 1, 9)
    scissors: int = kit.setting(1, "What scissors win", 1, 9)


class Player(kit.Player):
    points = kit.field(int)


class Table(kit.Table):
    players = kit.seats(Player)


def show(rules, table):
    table.choose_all("show {number}", lambda player: range(ROCK, SCISSORS + 1))
    for player in table.players:
        sign = player.answer.number
        if (sign + 3 - player.next.answer.number) % 3 == 1:
            stake = rules.rock if sign == ROCK else rules.paper if sign == PAPER else rules.scissors
            player.points, player.next.points = stake, -stake


GAME = kit.Game(
    name="signs", settings=Settings, table=Table, round=show, rounds=1, outcome="payoff"
)
