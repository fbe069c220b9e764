"""Writes the answers in docs/findings.md. It plays those that `runs/findings/` does not hold."""

import hashlib
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from balance.api.run import Run
from balance.report import wording as say
from balance.runs.storage.store import run_in
from balance.stats.metrics.results import CellResult, Results
from scripts.findings import QUESTIONS, RATIO, SHARE, Question
from scripts.marked import DOCS, fill, table

RUNS = Path("runs/findings")


def played(command: str) -> Results:
    folder = RUNS / hashlib.sha256(command.encode()).hexdigest()[:12]
    if not (run_in(folder) and (results := Results.load(folder)).complete):
        shutil.rmtree(folder, ignore_errors=True)
        words = [*shlex.split(command), "--out", str(folder), "--no-report"]
        subprocess.run([sys.executable, "-m", "balance", *words], check=True)
        results = Results.load(folder)
    return results


def _entry(cell: CellResult, name: str, form: str) -> str:
    figure = (cell.ratio or {}).get(name) if form == RATIO else cell[name]
    if figure is None or figure.value is None:
        return ""
    return str(say.entry(figure, 100 if form == SHARE else 1))


def _rows(question: Question, results: Results) -> Iterator[list[str]]:
    for cell in results.cells:
        bots = " v ".join(dict.fromkeys(cell.info.labels))
        setup = results.title_of(cell)
        if "strategy" in cell.info.vary or not (cell.info.variant or cell.info.vary):
            setup = setup.removesuffix(bots).removesuffix(" / ")
        is_guess = any("never played with" in each for each in cell.info.caveats)
        for card in question.cards or [""]:
            names = {"first": cell.info.labels[0], "card": card}
            figures = question.figures.values()
            entries = [_entry(cell, name.format(**names), form) for name, form in figures]
            yield [card or setup, bots + " †" * is_guess, *entries]


def _answer(question: Question) -> Iterator[str]:
    runs = [*map(played, question.commands)]
    yield f"### {question.title}\n"
    if question.note:
        yield f"{question.note}\n"
    if question.sentences:
        found = (text for each in runs for text in Run(each).findings[: question.sentences])
        yield "".join(f"- {text}\n" for text in found)
    if question.figures:
        rows = [row for each in runs for row in _rows(question, each)]
        order = [*dict.fromkeys(row[0] for row in rows)]
        rows.sort(key=lambda row: order.index(row[0]))
        columns, first = ["Card" if question.cards else "Setup", "Bots"], int(order == [""])
        columns += [h + " (%)" * (form == SHARE) for h, (_, form) in question.figures.items()]
        yield table(columns[first:], (row[first:] for row in rows))
    yield "".join(["```text\n", *(f"balance {each}\n" for each in question.commands), "```\n"])


def part(name: str) -> str:
    return "\n".join(piece for question in QUESTIONS[name] for piece in _answer(question))


if __name__ == "__main__":
    fill(DOCS / "findings.md", "findings", part)
