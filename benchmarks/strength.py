"""How well a learner plays: against exact answers, on whole designs, and beside an earlier one."""

import shutil
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import balance
from balance.api.run import Run
from balance.engine.stand_ins import Ask, stand_ins
from balance.engine.stepping import listed_in
from balance.kit.core.primitives import record_at
from balance.kit.state import Moves
from balance.runs.storage.store import read_manifest
from benchmarks import exact
from benchmarks.commits import checked_out
from benchmarks.figures import Figure
from benchmarks.measuring import Bench, loaded, python, schedule

EARLIER = "47deaed"
"""The last commit whose learner wrote weights of format 1."""
_SEEDS = range(5)
_STAKES = {"rock": 5, "paper": 1, "scissors": 2}
_CHEAP = {"card.Sheepfold.cost": 1, "card.Weaver.cost": 1}
_OFTEN = 0.25
"""Of players. At the printed costs, hardly any buy those cards."""
_ROBBER_GAINS = "        me.coins += taken\n"
_SHIPPED = {"farmers": 0.5, "growing-season": 0.55, "three-seeds": 0.5}


def _learn(game: str, seed: int = 0, **options: Any) -> Run:
    shutil.copytree(exact.DESIGNS, ".", dirs_exist_ok=True, copy_function=_unless_there)
    shutil.rmtree("strategies/earlier", ignore_errors=True)
    return balance.learn(game=game, seed=seed, n=2000, **options)


def _unless_there(source: str, target: str) -> None:
    if not Path(target).exists():
        shutil.copy(source, target)


def _folder(run: Run) -> Path:
    assert run.path
    return run.path


def _share(game: str, rival: str, games: int, **options: Any) -> float:
    run = balance.sweep(game=game, strategies=["learned", rival], n=games, **options)
    return run.metric("win.learned").value or 0


def _by_seed(game: str, figure: Callable[[], Any], **options: Any) -> Iterator[Any]:
    for seed in _SEEDS:
        _learn(game, seed, **options)
        yield figure()


def known_answers(bench: Bench) -> Iterator[Figure]:
    """Each figure is the worst of five seeds."""
    budget = bench.count(2e6)
    kuhn = _by_seed("kuhn", lambda: exact.poker_figures("kuhn"), budget=budget)
    taken, first = zip(*kuhn, strict=True)
    yield Figure("Kuhn poker: a best reply takes, a hand", max(taken), at_most=0.05)
    yield Figure(
        "  seat 1's distance from -1/18", max(abs(e + 1 / 18) for e in first), at_most=0.02
    )
    leduc = _by_seed("leduc", lambda: exact.poker_figures("leduc", draws=2000), budget=budget)
    yield Figure("Leduc poker: a best reply takes, a hand", max(each for each, _ in leduc))
    yield Figure("  from random play", exact.poker_figures("leduc", "random", 2000)[0])
    for title, stakes in (("even", dict.fromkeys(_STAKES, 1)), ("uneven", _STAKES)):
        best = np.array([stakes[sign] for sign in ("scissors", "rock", "paper")])
        found = _by_seed("signs", lambda s=stakes: exact.first_chances("signs", s), set=stakes)  # type: ignore[misc]
        error = max(np.abs(each - best / best.sum()).max() for each in found)
        yield Figure(f"three signs, {title} stakes: error of a share", error, at_most=0.04)
    losses = max(map(max, _by_seed("noughts", exact.noughts_losses)))
    yield Figure("noughts and crosses: lost to a best reply", losses, at_most=0)
    exact.write_optimal_pig()
    shares = _by_seed("pig", lambda: _share("pig", "optimal", bench.count(1e6)), strategy="random")
    yield Figure("Pig, from nothing: share against optimal play", min(shares), at_least=0.49)


def _names_known_card(game: str, knows: Callable[[Any, Any], bool], games: int) -> float:
    """Of the choices in which it could."""
    cell, named = loaded(game, "learned"), list[bool]()
    rules = cell.rules[0]

    def note(_place: int, ask: Ask, _rules: int, table_at: int, moves_at: int) -> int:
        chosen, table = ask(), record_at(cell.game.table, table_at)
        view, moves = (
            cell.game.view(rules, table, table.seat),
            listed_in(record_at(Moves, moves_at)),
        )
        sure = [knows(view, cell.game.move(rules, table, move)) for move in moves]
        named.extend([sure[chosen]] * any(sure))
        return chosen

    cell.play(schedule(games), lineup=stand_ins(cell.lineup, note))
    return statistics.fmean(named)


def _courtship(bench: Bench, earlier: Path) -> Iterator[Figure]:
    forms: dict[str, Callable[[Any, Any], bool]] = {
        "courtship": lambda v, move: bool(move.amount and v.hand_known(move.target, move.amount)),
        "courtship-by-moves": lambda v, move: 0 < move.amount == v.known(move.target),
    }
    for game, knows in forms.items():
        _learn(game, budget=(budget := bench.count(2e5)))
        named = _names_known_card(game, knows, bench.count(2000))
        yield Figure(f"{game}: names a card that it knows", named, at_least=0.95)
        command = f"learn --game {game} --budget {budget} --no-report --write strategies/was.toml"
        python("-m", "balance", *command.split(), PYTHONPATH=str(earlier))
        share = _share(game, "was", bench.count(4e4))
        yield Figure(f"  share against {EARLIER}'s learner", share, at_least=0.5)


def _guilds_line(bench: Bench) -> Iterator[Figure]:
    games, found, shares = bench.count(4e5), 0, []
    _learn("guilds", budget=games, write="strategies/printed.toml")
    for seed in _SEEDS:
        _learn("guilds", seed, budget=games, set=_CHEAP)
        run = balance.sweep(game="guilds", strategy="learned", set=_CHEAP, n=4000)
        bought = pl.read_parquet(_folder(run) / "counts").group_by("card").sum()
        cards = read_manifest(_folder(run)).cells[0].cards
        owners = {
            cards[n - 1].name: count for n, count in bought.select("card", "played_by").rows()
        }
        found += min(owners.get(name, 0) for name in ("Sheepfold", "Weaver")) > _OFTEN * 2 * 4000
        shares.append(_share("guilds", "printed", bench.count(2e4), set=_CHEAP))
    yield Figure("Guilds: seeds of 5 that find Sheepfold with Weaver", found, at_least=4)
    yield Figure("  share against one that learned the printed costs", statistics.fmean(shares))


def _bandits(name: str, bench: Bench) -> float:
    """What buying them is worth, in wins of 100."""
    run = balance.review(game="guilds", players=[2], strategy=name, n=bench.count(2e4))
    picks = next(cell.cell for cell in read_manifest(_folder(run)).cells if cell.valued)
    return 100 * (run.metric("card.Bandits.worth", picks).value or 0)


def _guilds_edit(bench: Bench) -> Iterator[Figure]:
    rules, text = Path("guilds.py"), (exact.DESIGNS / "guilds.py").read_text()
    caught_up, afresh = [], []
    for seed in _SEEDS:
        rules.write_text(text)
        _learn("guilds", seed, budget=bench.count(4e5))
        before = _bandits("learned", bench)
        rules.write_text(text.replace(_ROBBER_GAINS, ""))
        caught_up.append(_bandits("learned", bench) - before)
        _learn("guilds", seed, budget=bench.count(4e5))
        afresh.append(_bandits("learned", bench) - before)
    gaps = np.subtract(caught_up, afresh)
    yield Figure(
        "Guilds, robbers keep nothing: Bandits lose, caught up", -np.mean(caught_up).item()
    )
    yield Figure("  with players trained from nothing", -np.mean(afresh).item())
    errors = abs(gaps.mean()) / gaps.std(ddof=1) * len(gaps) ** 0.5
    yield Figure("  standard errors between the two, over 5 seeds", errors, at_most=2.8)


def designs(bench: Bench) -> Iterator[Figure]:
    yield from _courtship(bench, checked_out(EARLIER))
    yield from _guilds_line(bench)
    yield from _guilds_edit(bench)


def shipped(bench: Bench) -> Iterator[Figure]:
    earlier, games = checked_out(EARLIER) / "strategies", bench.count(1e5)
    Path("strategies").mkdir()
    for game, least in _SHIPPED.items():
        shutil.copy(earlier / game / "learned.npz", "strategies")
        shutil.copy(earlier / game / "learned.toml", "strategies/was.toml")
        yield Figure(
            f"{game}: share against {EARLIER}'s", _share(game, "was", games), at_least=least
        )
        runs = (balance.sweep(game=game, strategy=name, n=games) for name in ("learned", "was"))
        now, before = (1000 * (run.metric("unfinished").value or 0) for run in runs)
        yield Figure("  unfinished games in 1,000", now, at_most=round(before, 3))
