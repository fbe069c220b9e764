"""Plays a run's notable games again and keeps their stories, so that its report needs no code."""

from dataclasses import replace

from balance.engine.simulator import Played
from balance.engine.telling import tell_events
from balance.kit.state import Milestone
from balance.runs.cell_spec import LoadedCell
from balance.runs.plan import Plan
from balance.runs.storage.manifest import Story, Turn
from balance.stats.metrics.results import Results

_TURNS_AT_EACH_END, _MOST_LINES, _LONGEST_LINE = 150, 40, 200


def _turns(loaded: LoadedCell, played: Played) -> list[Turn]:
    turns, scores = [Turn(heading="Setting up", scores=[], lines=[])], [0] * loaded.players
    told = tell_events(loaded.game, loaded.cards, played.log)
    for (event, seat, _, amount, _), line in zip(played.log.tolist(), told, strict=True):
        if event == Milestone.SCORE:
            scores[seat] = amount
        elif event == Milestone.TURN:
            turns.append(
                Turn(heading=f"Turn {amount}, seat {seat + 1}", scores=[*scores], lines=[])
            )
        elif line and len(lines := turns[-1].lines) <= _MOST_LINES:
            lines.append(line.strip()[:_LONGEST_LINE] if len(lines) < _MOST_LINES else "...")
    return [*turns, Turn(heading="The end", scores=scores, lines=[])]


def with_stories(results: Results, plan: Plan) -> Results:
    """Of the first cell's typical, longest and most lopsided games."""
    loaded, stories = LoadedCell(replace(plan.cell_specs[0], long_run=False)), dict[int, Story]()
    for name, (index, _) in results.cells[0].notable.items():
        deal, rotation = divmod(index, loaded.cell_spec.rotations)
        game = loaded.orders.schedule(deal, deal + 1)[rotation : rotation + 1]
        turns = _turns(loaded, loaded.play(game, logged=True))
        left_out = max(len(turns) - 2 * _TURNS_AT_EACH_END, 0)
        del turns[_TURNS_AT_EACH_END : _TURNS_AT_EACH_END + left_out]
        stories.setdefault(
            index, Story(name=name, cell=0, game=index, turns=turns, left_out=left_out)
        )
    results.manifest.stories = [*stories.values()]
    results.store.save_manifest()
    return results
