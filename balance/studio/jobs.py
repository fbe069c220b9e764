"""A long study that was started from the page, and the edits that it proposes.

It has a process of its own, so that the live figures go on meanwhile.
"""

import itertools
import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from balance.api.run import Run
from balance.errors import BalanceError
from balance.importers.sheets.cards import Cards
from balance.kit.game import Game
from balance.players.finding import FOLDER, Catalogue
from balance.report.document import Document
from balance.studio.design import SheetCell
from balance.studio.job_process import SECONDS_TO_STOP
from balance.studio.workspace import SCRATCH, inside

Study = Literal["review", "cards", "rebalance", "learn"]
_SECONDS_BETWEEN_NEWS = 0.3


def place_for(study: Study, game: Game) -> str | None:
    """Where it writes sheets or a strategy. Nothing is ever there already."""
    if study == "rebalance":
        places = (SCRATCH / f"rebalanced-{number}" for number in itertools.count(1))
    elif study == "learn":
        taken = {each.name for each in Catalogue(game.name).files}
        names = (f"trained_{number}" for number in itertools.count(1))
        places = (Path(FOLDER, f"{name}.toml") for name in names if name not in taken)
    else:
        return None
    return inside(next(place for place in places if not place.exists())).as_posix()


def _proposals(run: Run, cards: Cards) -> Iterator[tuple[SheetCell, str]]:
    for edit in run.proposals():
        card = cards[cards.number_of(edit.card)]
        yield SheetCell(card.sheet, card.name, edit.column), str(edit.after)


class Job:
    def __init__(
        self,
        study: Study,
        options: Mapping[str, Any],
        cards: Cards,
        propose: Callable[[str, Mapping[SheetCell, str]], None],
        tell: Callable[[], None],
    ) -> None:
        self.study, self.is_running = study, True
        self.news: dict[str, Any] = {"doing": "Starting."}
        """What its process has said, the latest under each key."""
        self.document: Document | None = None
        self.offers: dict[SheetCell, str] = {}
        self._cards, self._propose, self._tell = cards, propose, tell
        command = [sys.executable, "-P", "-m", f"{__package__}.job_process"]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        print(json.dumps({"study": study, **options}), file=self._process.stdin, flush=True)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def cancel(self) -> None:
        """It keeps what it has found, as it would after Ctrl-C."""
        if self.is_running and self._process.stdin:
            self.news |= {"doing": "Stopping, and keeping what it has found.", "games": 0}
            self._process.stdin.close()

    def wait(self) -> None:
        self._listener.join(SECONDS_TO_STOP + 1)

    def _listen(self) -> None:
        told = 0.0
        with self._process:
            for line in self._process.stdout or ():
                self.news |= (news := json.loads(line))
                if "doing" in news or time.monotonic() - told > _SECONDS_BETWEEN_NEWS:
                    told = time.monotonic()
                    self._tell()
        try:
            if "run" in self.news:
                run = Run.load(self.news["run"])
                self.offers = dict(_proposals(run, self._cards))
                self.document = run.document
                name = "Price" if self.study == "cards" else self.study.title()
                self._propose(name + ", not confirmed" * (not run.complete), self.offers)
            else:
                self.news.setdefault("failure", "It stopped early. Is the machine short of memory?")
        except (BalanceError, OSError) as error:
            self.news["failure"] = str(error)
        finally:
            self.is_running = False
            self._tell()
