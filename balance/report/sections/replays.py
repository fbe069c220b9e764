"""Notable games, turn by turn beside their scores."""

from collections.abc import Iterator

from balance.plurals import counted
from balance.report.document import Lines, Replay, Section
from balance.report.sections.examples import replay_command
from balance.report.sections.seats import setting_of
from balance.runs.storage.manifest import Story
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import CellResult, Results


def _chart(story: Story, title: str) -> Lines:
    """Scores are those as each turn began, and so as the one before it ended."""
    cut = len(story.turns) // 2 if story.left_out else len(story.turns)
    scored = [
        (float(place - 1 + story.left_out * (place >= cut)), turn.scores)
        for place, turn in enumerate(story.turns)
        if turn.scores
    ]
    seats = range(min((len(scores) for _, scores in scored), default=0))
    series = [(f"seat {s + 1}", [(x, Estimate(scores[s])) for x, scores in scored]) for s in seats]
    return Lines(f"Scores in {title}", "Score", "Turns played", series)


def _turns(story: Story) -> Iterator[tuple[str, list[str]]]:
    for place, turn in enumerate(story.turns):
        if story.left_out and place == len(story.turns) // 2:
            yield f"{counted(story.left_out, 'turn')} left out", []
        if turn.scores or turn.lines:
            scores = f" ({' : '.join(map(str, turn.scores))})" if turn.scores else ""
            yield turn.heading + scores, turn.lines


def replay_sections(results: Results, cell: CellResult) -> Iterator[Section]:
    """A run that kept no stories gets only the commands, since a report runs no code."""
    section = Section("Games to read")
    stories = {s.game: s for s in results.manifest.stories if s.cell == cell.info.cell}
    for name, (index, size) in cell.notable.items():
        game = f"{'a' if name == 'typical' else 'the'} {name} game"
        what = f"a margin of {size}" if name == "most lopsided" else counted(size, "turn")
        title = f"{game.capitalize()} {setting_of(results, cell)}: {what}"
        command = replay_command(results, cell, index)
        if story := stories.pop(index, None):
            commands = [
                (f"To see why each move was made in {game}", f"{command} --explain")
            ] * bool(command)
            section.replays.append(Replay(title, _chart(story, game), [*_turns(story)], commands))
        elif command:
            section.commands.append((title, command))
    if section.replays or section.commands:
        yield section
