"""What `balance sweep` says, with the commands that would look deeper."""

import re

from balance.plurals import plural
from balance.report.document import Commands, Document
from balance.report.sections.overview import overview
from balance.report.sections.run import played_cells
from balance.runs.storage.command_lines import stored_command
from balance.stats.metrics.results import Results


def _to_price_seats(results: Results, line: str) -> Commands:
    first, unit = played_cells(results)[0].info, results.manifest.game.handicap_unit
    if not (line and unit) or first.outcome != "ranked" or first.handicap_steps:
        return []
    return [(f"To price the seats in {plural(unit)}", f"{line} --price")]


def _to_price_cards(line: str) -> Commands:
    line = line.replace("balance sweep", "balance cards", 1)
    # Each deal is played hundreds of times there, so the sweep's size would be far too many.
    line = re.sub(r" --price(?= |$)| --(n|precision) [\d.e-]+(?= |$)", "", line)
    return [("To find what each card should cost", line)] if line else []


def sweep_document(results: Results) -> Document:
    line = stored_command(results.manifest)
    document = overview(results, [], _to_price_seats(results, line), _to_price_cards(line))
    document.terminal_tables = 0
    return document
