"""From the standings at the end of a game to each seat's share of the win, in place."""

from balance.kit.core.primitives import scratch, scratch_floats
from balance.kit.core.rows import Row
from balance.kit.state import MAX_SEATS, BaseRules, End


def win_together(rules: BaseRules, wins: Row[float], end: int) -> None:
    have_won = end == End.FINISHED
    for seat in range(rules.players):
        have_won &= wins[seat] > 0
    for seat in range(rules.players):
        wins[seat] = have_won


def win_alone(rules: BaseRules, wins: Row[float], end: int) -> None:
    if rules.players == 1:
        win_together(rules, wins, end)
    else:
        _share(wins, rules.players)


def win_in_teams(rules: BaseRules, wins: Row[float], end: int) -> None:
    """A team stands at its members' mean, so each may have the team's score or their own."""
    means, sizes, teams = scratch_floats(MAX_SEATS), scratch(MAX_SEATS), 0
    for seat in range(rules.players):
        team = team_of(rules, seat)
        sizes[team] += 1
        teams = max(teams, team + 1)
    for team in range(teams):
        means[team] = _mean_of(rules, wins, team, sizes[team])
    if teams == 1:
        win_together(rules, wins, end)
        return
    _share(means, teams)
    for seat in range(rules.players):
        wins[seat] = means[team_of(rules, seat)]


def _mean_of(rules: BaseRules, standings: Row[float], team: int, size: int) -> float:
    """Added up from one member's, so that it is exact when all stand alike."""
    first, beyond, is_first = 0.0, 0.0, True
    for seat in range(rules.players):
        if team_of(rules, seat) == team:
            first, is_first = standings[seat] if is_first else first, False
            beyond += standings[seat] - first
    return (first * size + beyond) / size if beyond else first


def _share(standings: Row[float], count: int) -> None:
    best, winners = standings[0], 0
    for side in range(count):
        best = max(best, standings[side])
    for side in range(count):
        winners += standings[side] == best
    for side in range(count):
        standings[side] = (standings[side] == best) / winners


def team_of(rules: BaseRules, seat: int) -> int:
    """A seat's team, counted from 0. Without teams it is the seat, or 0 for all who win
    together."""
    return rules._side_of_seat[seat]
