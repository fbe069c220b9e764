"""`balance play`."""

from typing import Annotated

from typer import Option

from balance.cli import options as flag
from balance.cli.output import tell
from balance.runs import flags


def play(
    file: flag.ScenarioFile = None,
    game: flag.GameName = None,
    seat: Annotated[int, Option(metavar="K", help="Your seat. Seat 1 goes first.")] = 1,
    strategy: Annotated[
        flag.Texts,
        Option(metavar="SPEC", help="Your opponents: one for all the other seats, or one each."),
    ] = None,
    players: Annotated[flag.Text, Option(metavar="N", help="With you. Default 2.")] = None,
    sets: flag.Sets = None,
    sheets: flag.Sheets = None,
    seed: flag.Seed = None,
    deal: Annotated[
        int, Option(metavar="K", min=0, max=2**62, help="Which of the seed's deals, from 0.")
    ] = 0,
) -> None:
    """Take a seat against bots, with undo and hints."""
    from balance.cli.table_talk import TableTalk
    from balance.runs.resolving import Resolver
    from balance.runs.scenario import load_scenario
    from balance.studies.play.session import Session

    given = flag.keywords(
        (flags.GAME, game),
        (flags.STRATEGY, strategy),
        (flags.PLAYERS, players),
        (flags.SET, sets),
        (flags.CARDS, sheets),
        (flags.SEED, seed),
    )
    scenario = load_scenario(file, given)
    if scenario.vary or scenario.variants:
        tell(f"This is one game, so the variants and [vary] of {file} are left out.")
    if not players:
        scenario = scenario.with_changes(players=scenario.players and scenario.players[:1])
    if not strategy and len(lineup := scenario.strategies or []) > 1:  # You take one's place.
        scenario = scenario.with_changes(strategies=lineup[: seat - 1] + lineup[seat:])
    TableTalk(Session(Resolver(scenario), seat - 1, deal, tell), scenario.seed).run()
