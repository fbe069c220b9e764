"""How figures follow a deck's numbers, fitted to trial decks near the one in hand.

`steps` is by deck and column: how far each value was from the deck in hand.
Cards move each other's worth in ways that these models leave out, so a trial counts for less the
further away it was.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from balance.stats.estimators.moments import Array

_PASSES = 8
_DRIFT = 0.12
"""The least that a card's worth moves when all others move a step, as a share of its own step."""
_BEND = 0.12
_LEAST_SCALE = 0.003


class Measured(NamedTuple):
    """Both have decks on the first axis. What is undefined has an endless error."""

    values: Array
    errors: Array


def _distances(steps: Array) -> Array:
    return np.asarray(np.sqrt((steps**2).mean(axis=1)))


def _posterior(
    design: Array, values: Array, noise: Array, mean: Array, spread: Array
) -> tuple[Array, Array]:
    """The coefficients of a linear model with independent normal priors, and their variances."""
    covariance = np.linalg.inv(design.T / noise @ design + np.diag(spread**-2))
    return covariance @ (design.T @ (values / noise) + mean / spread**2), np.diag(covariance)


class Curve(NamedTuple):
    """One card's worth, apart from what all its peers share."""

    level: float
    slopes: Array
    bends: Array
    directions: Array
    """1 for a tunable that can only help the card, -1 for one that can only hurt, else 0."""

    def at(self, steps: Array) -> Array:
        """`steps` is by option and the card's own tunables."""
        gains = steps * self.slopes + steps**2 * self.bends
        return np.asarray(self.level + (gains * (gains * steps * self.directions >= 0)).sum(-1))


def fit_cards(
    steps: Array,
    lifts: Measured,
    tunables: Sequence[Sequence[int]],
    columns: Sequence[str],
    directions: Array,
) -> list[Curve]:
    """`tunables` lists each card's own. Tunables of one column lend each other their slopes."""
    cards, by_column = len(tunables), np.array(columns)
    owned = np.isin(np.arange(len(columns)), [tunable for own in tunables for tunable in own])
    shared, slopes = np.zeros(len(steps)), np.zeros(len(columns))
    scale = max(float(np.std(lifts.values[np.isfinite(lifts.errors)])), _LEAST_SCALE)
    drift, distances = np.zeros(cards), _distances(steps)[:, None]
    for _ in range(_PASSES):
        usual = np.array(
            [
                slopes[owned & (by_column == c)].mean() if o else 0
                for c, o in zip(columns, owned, strict=True)
            ]
        )
        noise = lifts.errors**2 + np.maximum(drift, (_DRIFT * scale) ** 2) * distances**2
        fitted, fits = np.zeros_like(lifts.values), []
        for card, own in enumerate(map(list, tunables)):
            design = np.column_stack([np.ones(len(steps)), steps[:, own], steps[:, own] ** 2])
            mean = np.concatenate([[0], usual[own], np.zeros(len(own))])
            spread = np.repeat([1, scale, _BEND * scale], [1, len(own), len(own)])
            values = lifts.values[:, card] - shared
            found, variances = _posterior(design, values, noise[:, card], mean, spread)
            fitted[:, card], slopes[own] = design @ found, found[1 : 1 + len(own)]
            fits.append((found, variances[0]))
        if cards > 1:
            weights = 1 / noise
            shared = ((lifts.values - fitted) * weights).sum(1) / weights.sum(1).clip(1e-9)
        misses = (lifts.values - fitted - shared[:, None]) ** 2 - lifts.errors**2
        is_known = np.isfinite(misses)
        drift = np.where(is_known, misses, 0).sum(0) / (is_known * distances**2).sum(0).clip(1e-9)
        scale = max(float(np.sqrt(np.mean(slopes[owned] ** 2))), _LEAST_SCALE)
    levels, doubts = np.array([(found[0], variance) for found, variance in fits]).T
    # Each is drawn towards the middle by as much as its distance from there may be luck.
    middle = np.median(levels)
    real = max(np.var(levels) - np.median(doubts), 1e-10)
    levels = middle + (levels - middle) * real / (real + doubts)
    return [
        Curve(level, found[1 : 1 + len(own)], found[1 + len(own) :], directions[[*own]])
        for level, (found, _), own in zip(levels, fits, tunables, strict=True)
    ]


class Causes(NamedTuple):
    """What might move a figure of the whole game. Those of one kind tend to move it alike."""

    tried: Array
    """By deck and cause."""
    options: Array
    """By option and cause."""
    kinds: Array

    def up_and_down(self) -> "Causes":
        """With a slope for each way from the deck in hand, since few figures follow a line."""
        size = np.sqrt(np.mean(self.tried**2)) or 1
        both = (
            np.hstack([x.clip(min=0), x.clip(max=0)]) / size for x in (self.tried, self.options)
        )
        return Causes(next(both), next(both), np.concatenate([2 * self.kinds, 2 * self.kinds + 1]))


class Fit(NamedTuple):
    """Of a figure of the whole game."""

    level: float
    """For the deck in hand."""
    effects: Array
    """By option."""
    luck: Array
    """By deck: how much of what was measured the other decks put down to chance."""


def fit_figure(steps: Array, accounts: Sequence[Causes], figure: Measured) -> Fit:
    """There may be more causes than decks. Which account is taken, how steep its slopes tend to be
    and how far the figure strays from them are all set to what makes the trials likeliest.
    """
    known = np.isfinite(figure.errors)
    values, errors, distances = figure.values[known], figure.errors[known], _distances(steps[known])
    least, best = np.inf, Fit(0.0, np.zeros(len(accounts[0].options)), np.zeros(len(steps)))
    if not known.any():
        return best
    centre, size = values.mean(), values.std() + errors.min() + 1e-12
    for causes in (each.up_and_down() for each in accounts):
        tried = causes.tried[known]
        alike = np.eye(len(causes.kinds)) + (causes.kinds[:, None] == causes.kinds) / 2
        spread = tried @ alike @ tried.T
        for steep, stray in itertools.product(size * 2.5 ** np.arange(-6, 1), repeat=2):
            noise = errors**2 + (stray * distances) ** 2 + (size * 1e-4) ** 2
            kernel = (10 * size) ** 2 + steep**2 * spread + np.diag(noise)
            pull = np.linalg.solve(kernel, values - centre)
            surprise = pull @ (values - centre) + np.linalg.slogdet(kernel)[1]
            if surprise < least:
                effects = causes.options @ (steep**2 * alike @ (tried.T @ pull))
                luck = np.zeros(len(steps))
                luck[known] = errors**2 * pull
                least, best = surprise, Fit(centre + (10 * size) ** 2 * pull.sum(), effects, luck)
    return best
