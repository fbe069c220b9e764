"""The compiled gradient, against finite differences of a network written out in NumPy."""

import numpy as np
import pytest

from balance.engine.function_pointers import silent
from balance.kit.core.vectors import UNITS
from balance.players.learned import layers
from balance.players.learned.inputs import ONE, ROW_MASK, SIZE_SHIFT
from balance.players.learned.seating import Network
from balance.players.learned.trajectory import FIRST_MOVE, SUBJECTS
from balance.players.learned.weights import read_weights
from balance.runs.cell_spec import LoadedCell
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario
from balance.training.arena import arena_for
from balance.training.student import Student

ENTROPY_BONUS, CRITIC_WEIGHT, MEMORY = 0.1, 0.5, 0.8
SUBSIDIES = np.random.default_rng(2).random(SUBJECTS)


@pytest.fixture
def lesson(learned_pig):
    """A student, a shard that has played four games, and their rewards."""
    plan = make_plan(Scenario.checked({"game": "pig", "strategies": ["greedy"]}))
    cell, weights = LoadedCell(plan.cell_specs[0]), read_weights(learned_pig.read_bytes())
    with arena_for([cell], weights.header, cell.cell_spec.lineup[0], 1, silent, silent) as arena:
        student, shard = Student(weights, cell.cards), arena.shards[0]
        shard.play(Network(student.matrix, student.scales), range(4), records=True)
    rewards = np.random.default_rng(0).normal(size=(4, 2))
    shard.assign_credit(rewards, MEMORY)
    return student, shard, rewards


def objective(weights, recording):
    def units(start, option):
        entries = recording.inputs[option["first_input"] :][: option["inputs"]]
        return np.maximum(start + (entries >> SIZE_SHIFT) / ONE @ weights[entries & ROW_MASK], 0)

    total = 0.0
    for decision in recording.decisions:
        options = recording.options[decision["position"] :][: FIRST_MOVE + decision["moves"]]
        position = units(weights[layers.POSITION_BIAS], options[0])
        critic = units(
            position @ weights[UNITS : 2 * UNITS] + weights[layers.CRITIC_BIAS], options[1]
        )
        ratings = []
        for option in options[FIRST_MOVE:]:
            bias, readout = weights[layers.FIRST_KIND + 2 * option["kind"] :][:2]
            move = units(position @ weights[:UNITS] + bias, option)
            ratings.append(option["prior"] + move @ (weights[layers.READOUT] + readout))
        chances = np.exp(ratings) / np.exp(ratings).sum()
        total += decision["advantage"] * chances[decision["chosen"]] / decision["chance"]
        total += ENTROPY_BONUS * (0.1 * np.log(chances).mean() - chances @ np.log(chances))
        total += chances @ SUBSIDIES[options[FIRST_MOVE:]["subject"]]
        total -= (
            CRITIC_WEIGHT / 2 * (decision["target"] - critic @ weights[layers.CRITIC_READOUT]) ** 2
        )
    return total


def test_the_gradient_is_the_slope_of_the_objective(lesson):
    student, shard, _ = lesson
    shard.prepare_lessons(student, SUBSIDIES, 1.0, ENTROPY_BONUS, CRITIC_WEIGHT)
    gradient = shard.gradient(np.arange(len(shard.recording.decisions)))
    weights, chance = student.matrix.astype(float), np.random.default_rng(1)
    for _ in range(4):
        step = 1e-7 * chance.normal(size=weights.shape)
        rise = objective(weights + step, shard.recording) - objective(
            weights - step, shard.recording
        )
        assert (gradient * step).sum() == pytest.approx(
            rise / 2, abs=2e-9 * float(np.linalg.norm(gradient))
        )


def test_each_seats_reward_runs_back_through_its_own_choices(lesson):
    _, shard, rewards = lesson
    decisions = shard.recording.decisions
    for (game, seat), reward in np.ndenumerate(rewards):
        own = decisions[(decisions["game"] == game) & (decisions["seat"] == seat)]
        surprises = np.diff(own["forecast"], append=reward)
        assert len(own) > 5
        assert own["advantage"][0] == pytest.approx(surprises @ MEMORY ** np.arange(len(own)))
