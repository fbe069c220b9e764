"""Runs the conformance suite on a game, in each of its modes."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from balance.engine import rehearsal
from balance.engine.digests import DETERMINISM_ADVICE
from balance.engine.faults import Fault, describe_error
from balance.engine.function_pointers import Notify
from balance.engine.simulator import Simulator, schedule_of
from balance.engine.verify import conformance
from balance.engine.verify.conformance import (
    CARDS,
    COMPILED,
    FORGETS,
    PLAYS,
    SECRETS,
    VIEW,
    at_random,
    inspect_setup,
    play_at_random,
    setups_to_check,
)
from balance.engine.verify.fairness import ChanceRecord
from balance.errors import RunFailed
from balance.kit.game import Game
from balance.kit.settings import Setup
from balance.players.scripted.strategy import warn_if_slow
from balance.runs.cell_spec import simulator_for
from balance.runs.resolving import Resolver
from balance.runs.scenario import Scenario
from balance.studies.verify.elsewhere import what_differs_elsewhere

SHUFFLES = "Shuffles are fair"
DICE = "Dice are fair"
DETERMINISTIC = "Another process prepares the same rules and plays the same games"
CHECKS = (*conformance.CHECKS, SHUFFLES, DICE, DETERMINISTIC)
_GAMES_FOR_CHANCE = {True: 400, False: 40}
"""In each setup, by whether the game is compiled."""


@dataclass
class Verification:
    failures: dict[str, str] = field(default_factory=dict)
    """The first failure of each check."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Why each check that could not be made was not."""
    setups: int = 0


def _why_not(simulator: Simulator, chance: ChanceRecord) -> dict[str, str]:
    game = simulator.game
    if game.nothing_hidden:
        hidden = "The game declares that nothing is hidden."
    elif game.can_redeal:
        hidden = "redeal never changed anything."
    else:
        hidden = f"The game has no redeal, so search cannot play it. {game.how_to_be_searched}"
    few = "It was used too seldom to test."
    return {
        CARDS: "No pile ever held a card.",
        COMPILED: f"The game does not compile: {simulator.loop.refusal}",
        VIEW: hidden,
        FORGETS: hidden,
        SECRETS: "Nothing was shuffled or hidden." if game.can_be_searched else hidden,
        SHUFFLES: few if chance.shuffles.by_source else "kit.shuffle was never used.",
        DICE: few if chance.rolls.by_source else "kit.roll was never used.",
    }


def _unfairness(chance: ChanceRecord) -> dict[str, str]:
    found, advice = {}, "Leave table.chance_key, table.draws and rules.card_key to the kit."
    for check, draws in ((SHUFFLES, chance.shuffles), (DICE, chance.rolls)):
        if (source := draws.unfair_source()) is not None:
            found[check] = f"Source {source} favours some results, or repeats itself. {advice}"
    if chance.twins:
        first, second = chance.twins
        found[SHUFFLES] = f"Cards {first} and {second} always lie together. {advice}"
    return found


def _record_chance(
    simulator: Simulator, setup: Setup[Any], chance: ChanceRecord, seed: int
) -> None:
    rules, games = simulator.game.make_rules(setup), _GAMES_FOR_CHANCE[simulator.loop.compiled]
    chance.add(
        rules, play_at_random(simulator, rules, games, seed, logged=True, with_chance=True).log
    )


def _rehearse(game: Game, setup: Setup[Any]) -> None:
    games = schedule_of(range(rehearsal.GAMES), 1, setup.players)
    rehearsal.rehearse(game, [game.make_rules(setup)], at_random(setup.players), 0, games)


def _cut_short(found: Verification) -> Verification:
    unmade = (each for each in CHECKS if each not in found.failures)
    found.skipped = dict.fromkeys(unmade, "The rules must run first.")
    return found


def verify_game(scenario: Scenario, games: int, notify: Notify) -> Verification:
    """Of the scenario, only its game and its sheets count."""
    resolver = Resolver(scenario)
    game, setups = resolver.game, list(setups_to_check(resolver.game, resolver.cards))
    words, first = setups[0]
    try:
        simulator = simulator_for(resolver.source, partial(_rehearse, game, first), notify, notify)
    except Fault as fault:
        why = f"With {words}: In game {fault.index}: {describe_error(fault.error)}"
        return _cut_short(Verification({PLAYS: why}, setups=1))
    warn_if_slow(simulator.dealer, f"The redeal of {game.title}", notify)
    strategies = [resolver.strategy().player(simulator, notify=notify, warn=notify)]
    for note in resolver.notes:
        notify(note)
    found, made, chance = Verification(), set[str](), ChanceRecord()
    for words, setup in setups:
        notify(f"Checking {game.title} with {words}.")
        found.setups += 1
        failures, could_check = inspect_setup(game, setup, games, strategies)
        made |= could_check
        for failure in failures:
            found.failures.setdefault(failure.check, f"With {words}: {failure.detail}")
        try:
            if PLAYS not in found.failures:
                _record_chance(simulator, setup, chance, found.setups)
        except Fault as fault:
            found.failures[PLAYS] = (
                f"With {words}: {_explained(simulator, setup, fault, found.setups)}"
            )
        if PLAYS in found.failures:
            return _cut_short(found)
    found.failures |= _unfairness(chance)
    made |= {SHUFFLES} if chance.shuffles.are_enough else set()
    made |= {DICE} if chance.rolls.are_enough else set()
    try:
        if part := what_differs_elsewhere(scenario):
            found.failures[DETERMINISTIC] = (
                f"{part[0].upper()}{part[1:]} differs. {DETERMINISM_ADVICE}."
            )
    except RunFailed as failure:
        found.failures[DETERMINISTIC] = f"It fails there: {failure}"
    reasons = _why_not(simulator, chance).items()
    found.skipped = {check: why for check, why in reasons if check not in {*made, *found.failures}}
    return found


def _explained(simulator: Simulator, setup: Setup[Any], fault: Fault, seed: int) -> str:
    plain, rules = Simulator(simulator.game, compiled=False), simulator.game.make_rules(setup)
    error = fault.cause(lambda: play_at_random(plain, rules, 1, seed, first=fault.index))
    return f"In a further game: {describe_error(error)}"
