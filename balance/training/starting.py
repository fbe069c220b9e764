"""The weights that a training starts from: blank ones, or earlier ones fitted to today's game."""

from collections.abc import Sequence

from balance.engine.function_pointers import Notify
from balance.players.learned.card_columns import columns_of
from balance.players.learned.features import MAX_FEATURES, Feature, Features, offers_of
from balance.players.learned.layers import FIRST_KIND
from balance.players.learned.staleness import as_practised
from balance.players.learned.weights import MAX_CARD_SHEETS, Header, Weights, blank_weights
from balance.players.scripted.strategy import Scripted
from balance.runs.cell_spec import LoadedCell
from balance.training.compiling import that_compile
from balance.training.probe import Probe
from balance.training.samples import GAMES_A_CELL, PASSES, sample_positions
from balance.training.student import known_cards

_MOST_SETUPS_REMEMBERED = 100


def _key(feature: Feature) -> tuple[str, ...]:
    return feature.reading, feature.form, feature.seats


def _joined(old: Features, new: Features) -> Features:
    """An old feature keeps its rows, and is read for any new kinds of move too."""
    found = {_key(each): each for each in old.each}
    sheets = old.card_sheets
    for feature in new.each:
        if own := found.get(_key(feature)):
            kinds = sorted({*own.kinds, *feature.kinds}) if own.kinds and feature.kinds else []
            found[_key(feature)] = own.model_copy(update={"kinds": (*kinds,)})
        elif (more := sheets + feature.groups * feature.is_of_cards) <= MAX_CARD_SHEETS:
            found[_key(feature)], sheets = feature, more
    return Features(kinds=max(old.kinds, new.kinds), each=(*found.values(),)[:MAX_FEATURES])


def carried_over(earlier: Weights, features: Features) -> Weights:
    """Each of these features that it had keeps its weights. The others have zeros."""
    old = earlier.header.features
    fresh = blank_weights(earlier.header.model_copy(update={"features": features}))
    places = {_key(each): start for each, start in zip(old.each, old.starts, strict=True)}
    spans = [(False, 0, 0, FIRST_KIND + 2 * old.kinds)]
    for feature, start in zip(features.each, features.starts, strict=True):
        if (before := places.get(_key(feature))) is not None:
            spans.append(
                (feature.is_of_cards, start, before, feature.groups * feature.rows_a_group)
            )
    for is_of_cards, start, before, rows in spans:
        for name in ("by_name", "by_column") if is_of_cards else ("plain", "scales"):
            getattr(fresh, name)[start:][:rows] = getattr(earlier, name)[before:][:rows]
    return fresh


class Start:
    def __init__(
        self,
        cells: Sequence[LoadedCell],
        base: Scripted,
        notify: Notify,
        warn: Notify,
        games_a_cell: int = GAMES_A_CELL,
    ) -> None:
        self._cells, self._base, self._notify, self._warn = cells, base, notify, warn
        self._game, self._games_a_cell = cells[0].game, games_a_cell
        self._practised = [as_practised(each.cell_spec.source, each.setup()) for each in cells]
        self.games = 0
        """That it has played to find what can be seen."""

    def _features(self, earlier: Features | None = None) -> tuple[Features, tuple[str, ...]]:
        """And what it has to do without."""
        game, samples = self._game, sample_positions(self._cells, self._games_a_cell)
        probe = Probe(game, self._cells[0].cards, samples)
        self.games += PASSES * self._games_a_cell * len(self._cells)
        found = _joined(earlier, probe.features()) if earlier else probe.features()
        features, left_out = that_compile(game, found, self._notify)
        for name, cause in left_out.items():
            self._warn(f"It does not see {name}, because this will not compile: {cause}")
        if not (probe.sees_the_table or earlier or game.remembers_choices):
            self._warn(
                f"The view of {game.title} shows too little to learn from: nothing but the seat, "
                "the turn and the moves themselves. Give its View a property for each thing that "
                "a player looks at, such as the scores, the hand and the cards on offer."
            )
        return features, (*left_out,)

    def afresh(self, uses_base: bool) -> Weights:
        cards, (features, blind_to) = self._cells[0].cards, self._features()
        header = Header(
            game=self._game.name,
            offers=tuple(offers_of(self._game)),
            senses=features,
            blind_to=blind_to,
            base=self._base.name,
            base_hash=self._base.digest,
            uses_base=uses_base,
            cards=known_cards(cards),
            columns=columns_of(cards),
            tables=tuple(self._practised),
            games=0,
        )
        return blank_weights(header)

    def going_on_from(self, earlier: Weights) -> Weights:
        game, header, now = self._game, earlier.header, self._practised[0]
        offers = tuple(offers_of(game))
        if header.setups[-1].rules != now.rules or header.offers != offers:
            kept = (each for each in header.features.each if not each.missing_from(game))
            features, blind_to = self._features(
                Features(kinds=header.features.kinds, each=(*kept,))
            )
            earlier = carried_over(earlier, features).with_header(blind_to=blind_to)
        still_known = (s for s in header.setups if (s.rules, s.sheets) == (now.rules, now.sheets))
        setups = [*(each for each in still_known if each not in self._practised), *self._practised]
        return earlier.with_columns(columns_of(self._cells[0].cards)).with_header(
            setups=tuple(setups[-_MOST_SETUPS_REMEMBERED:]),
            base_hash=self._base.digest,
            offers=offers,
        )
