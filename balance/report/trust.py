"""How far the learned players behind a report can be believed, in a sentence or two each."""

from collections.abc import Iterator

from balance.players.finding import TAUGHT
from balance.plurals import counted
from balance.report import wording as say
from balance.report.document import BOTS
from balance.runs.storage.manifest import LearnedInfo, Manifest, Taken
from balance.stats.estimators.intervals import Estimate
from balance.text import listed

_LITTLE, _MUCH = 0.03, 0.10
"""In wins, over what the player itself gets."""
_FEWEST_GAMES = 20_000
"""A shorter attempt that finds nothing shows little."""


def _amount(taken: Taken, for_payoff: bool) -> str:
    gain = Estimate(taken.value, taken.low, taken.high)
    if for_payoff:
        return f"gained {say.amount(gain, ' points a game', signed=True)}"
    return f"gained {say.amount(gain, ' wins in 100 games', 100, signed=True)}"


def _strength(info: LearnedInfo, for_payoff: bool, has_rivals: bool) -> str:
    name, taken = info.name, info.best_reply
    if taken is None:
        return (
            f"Nobody has measured how far {name} can be beaten. To find out, run balance learn "
            f"--strategy {name}."
        )
    if taken.high < _LITTLE * taken.unit:
        # One that ends below its own start has not been trained long enough to find anything.
        is_thorough = taken.games >= _FEWEST_GAMES and taken.high > 0
        verdict = "A short try found no way to do better than {}, though a longer one might"
        verdict = "No easy way to do better than {} was found" if is_thorough else verdict
    elif taken.low > _MUCH * taken.unit:
        verdict = "It is easy to do better than {}, so take its verdicts as rough"
    elif taken.low > 0:
        verdict = "It is possible to do better than {}, so small differences may not hold"
    else:
        verdict = "There were too few games to say how far {} can be trusted"
    who = "a rival trained only to beat it" if has_rivals else "a copy trained further"
    when = "" if taken.is_current else ", before the game was changed"
    return (
        f"{verdict.format(name)}: {who}, for {counted(taken.games, 'game')} with "
        f"{counted(taken.players, 'player')}, {_amount(taken, for_payoff)}{when}."
    )


def _catching_up(versions: list[LearnedInfo]) -> str:
    if not (fresh := [each for each in versions if each.caught_up_from]):
        return ""
    changes = "; ".join(dict.fromkeys(change for each in fresh for change in each.changes))
    if not changes:
        return ""
    most = max(each.games_catching_up for each in fresh)
    if not most:
        return f" It was out of date ({changes}), and a short practice made it no better."
    length = f"up to {counted(most, 'game')} on each side" if fresh[1:] else counted(most, "game")
    return f" It was out of date ({changes}), so it first practised for {length}."


def _blindness(versions: list[LearnedInfo]) -> str:
    names = [*dict.fromkeys(name for each in versions for name in each.blind_to)]
    return f" It does not see {listed(names)}, which will not compile." * bool(names)


def trust_in(manifest: Manifest, only: str | None = None) -> Iterator[str]:
    """Of each learned player, or of the one that `only` names."""
    by_name: dict[str, dict[str, LearnedInfo]] = {}
    for each in (each for cell in manifest.cells for each in cell.lineup):
        if (info := manifest.learned.get(each.hash)) and only in (None, info.name):
            by_name.setdefault(info.name, {})[info.model_dump_json()] = info
    for versions in ([*each.values()] for each in by_name.values()):
        first, outcome = versions[0], manifest.cells[0].outcome
        has_rivals = outcome != "together" and bool(
            first.best_reply and first.best_reply.players > 1
        )
        improving = f" Training ended while {first.name} was still improving." * first.was_improving
        strength = _strength(first, outcome == "payoff", has_rivals)
        practice = counted(first.games - first.games_catching_up, "game")
        taught = f"The bot called {TAUGHT} learned this game in {practice}. " * (
            first.name == TAUGHT
        )
        yield taught + strength + improving + _catching_up(versions) + _blindness(versions)


def trust_remarks(*manifests: Manifest, only: str | None = None) -> list[tuple[str, str]]:
    said = dict.fromkeys(sentence for each in manifests for sentence in trust_in(each, only))
    return [(BOTS, sentence) for sentence in said]
