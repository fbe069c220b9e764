"""What a manifest records about a game, its cards and its strategies."""

from collections.abc import Sequence
from typing import Any

from balance.games import GameSource
from balance.kit.game import Game
from balance.kit.settings import Setup
from balance.players.learned.strategy import Learned
from balance.players.strategies import Strategy
from balance.plurals import plural
from balance.runs.storage import manifest as stored


def strategy_info(strategy: Strategy) -> stored.StrategyInfo:
    return stored.StrategyInfo(
        label=strategy.label,
        spec=strategy.spec,
        hash=strategy.digest,
        parameters=strategy.parameters,
    )


def card_info(
    game: Game, setup: Setup[Any], card: Any, rules: Any, twin_of: int
) -> stored.CardInfo:
    return stored.CardInfo(
        name=setup.cards.title(card),
        sheet=card.sheet,
        group=card.group,
        copies=rules.copies[card.number],
        source=card.source,
        facts=dict(game.card_facts(setup, card)) if game.card_facts else {},
        twin_of=twin_of,
        remark=game.card_remark(setup, card) if game.card_remark else "",
    )


def learned_info(player: Learned) -> stored.LearnedInfo:
    header = player.weights.header
    return stored.LearnedInfo(
        name=player.name,
        games=header.games,
        mixes=header.mixes,
        was_improving=header.was_improving,
        blind_to=header.blind_to,
        best_reply=stored.Taken(**header.best_reply.model_dump()) if header.best_reply else None,
    )


def caveats_of(source: GameSource, setup: Setup[Any], lineup: Sequence[Strategy]) -> list[str]:
    game = source.load()
    found = list(game.caveats(setup)) if game.caveats else []
    own = (caveat for each in dict.fromkeys(lineup) for caveat in each.caveats(source, setup))
    return [*found, *dict.fromkeys(own)]


def game_info(game: Game, setups: list[Setup[Any]]) -> stored.GameInfo:
    every_group = {card.group: plural(card.group) for setup in setups for card in setup.cards}
    return stored.GameInfo(
        name=game.name,
        title=game.title,
        metrics={
            k: stored.MetricInfo(meaning=m.meaning, role=m.role)
            for k, m in game.metrics.items()
            if not m.only_with or any(getattr(each.settings, m.only_with) for each in setups)
        },
        groups={group.name: group.plural for group in game.groups} or every_group,
        got_by={group.name: group.got_by for group in game.groups if group.got_by},
        ranked_among={each.name: each.ranked_among for each in game.groups if each.ranked_among},
        card_counts={
            count.name: stored.CountInfo(
                meaning=count.meaning,
                per_game=not count.per,
                is_rate=bool(count.per) and not count.amounts,
            )
            for count in game.card_counts
        },
        luck={
            e.name: stored.LuckInfo(luck=e.luck, income=e.income, trips=e.trips) for e in game.luck
        },
        handicap_setting=game.handicap.setting if game.handicap else None,
        handicap_unit=game.handicap.unit if game.handicap else None,
        unverified=dict(game.unverified),
        roles=[*game.roles],
        roles_by_seat=bool(game.roles and not game.role),
        endings=[*game.endings],
        has_rounds=game.course is not None,
    )
