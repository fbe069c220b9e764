"""A study's advice is written for the terminal. Here its commands become buttons."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from balance import shell
from balance.report.document import Document, Finding
from balance.studio.workspace import SCRATCH

_REWORDED = {
    r"More --minutes|A larger --(n|budget)": "A thorough run",
    r"a larger --(n|budget)|more --minutes": "a thorough run",
    r"Raise --n or --budget": "Try a thorough run",
    r" in each experiment \(--n\)": " games in each experiment",
    r"To go on, (run this again with|give) --strategy \S+\.": "Learn goes on from there.",
    r"Play with it as --strategy \S+\.": "It is among the bots now.",
    r"run balance learn --strategy \w+": "press Learn",
    r"[Nn]ame a card with --only to try other values for it, or try another --column": (
        "Rebalance one card, to try other values for it"
    ),
    r"Run it again on the new sheets, .*--column": "Take the edits, and run it again",
    r"are in \S+, and are not confirmed": "are proposed, and are not confirmed",
    r" Its report is \S+\.": "",
    r"Finished blocks are kept in (\S+)\. To go on:\n.*": r"The games so far are kept in \1.",
    r"\nTo see that game:\n.*": "",
}
_FOR_THE_TERMINAL = re.compile(
    rf"(^|[\s(])--[a-z]|\bbalance [a-z]+(`| --)|{re.escape(SCRATCH.parts[0])}[/\\]{SCRATCH.name}"
)
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z`])")


class Button(NamedTuple):
    label: str
    action: str
    values: dict[str, Any]


def in_page_words(text: str) -> str:
    """Without the sentences that only make sense beside a command."""
    for pattern, words in _REWORDED.items():
        text = re.sub(pattern, words, text)
    return " ".join(
        each for each in _SENTENCE_END.split(text) if not _FOR_THE_TERMINAL.search(each)
    )


def _button(purpose: str, line: str, study: int) -> Button | None:
    _, command, *rest = shell.split(line)
    flags = dict(pairwise(rest))
    if command == "replay":
        where = {"cell": int(flags.get("--cell", 0)), "game": int(flags["--index"])}
        return Button("Step through that game", "watch", where | {"study": study})
    if command in ("rebalance", "cards") and (only := flags.get("--only")):
        verb = "Rebalance" if command == "rebalance" else "Price"
        return Button(f"{verb} the {only}", "begin", {"study": command, "only": only})
    if command == "suggest":
        return Button(purpose, "begin", {"study": command, "file": rest[0]})
    if command in ("review", "learn") or "--price" in rest:  # A review prices the seats.
        asked = {"study": "learn" if command == "learn" else "review", "strongest": True}
        return Button(purpose, "begin", asked)
    return None


def buttons_for(finding: Finding, study: int) -> list[Button]:
    return [*filter(None, (_button(purpose, line, study) for purpose, line in finding.commands))]


def for_the_page(document: Document) -> Document:
    """Its findings keep their commands, for `buttons_for`."""

    def labelled(pairs: Any) -> list[tuple[str, str]]:
        return [(label, words) for label, text in pairs if (words := in_page_words(text))]

    def reworded(finding: Finding) -> Finding:
        text = in_page_words(finding.text)
        weight = finding.weight * bool(text)
        return replace(finding, text=text, weight=weight, details=labelled(finding.details))

    return replace(
        document,
        sections=[replace(s, findings=[*map(reworded, s.findings)]) for s in document.sections],
        warnings=[*filter(None, map(in_page_words, document.warnings))],
        remarks=labelled(document.remarks),
    )
