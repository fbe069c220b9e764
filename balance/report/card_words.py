"""What the figures of cards are called, and how a sentence speaks of each."""

from balance.report.stakes import Stakes
from balance.runs.storage.manifest import Manifest
from balance.stats.verdicts.choices import CHOICE, OFFER
from balance.stats.verdicts.standings import DEALT, DRAWN, GIFT, PICK

TITLES = {
    DRAWN: "When drawn",
    DEALT: "When dealt",
    CHOICE: "When chosen",
    OFFER: "When on offer",
    PICK: "At the first chance",
    GIFT: "When given free",
    "ban_loss": "Lost if banned",
    "ban_loss_when_legal": "Lost if banned when playable",
    "removal": "If removed: seat 1",
    "removal_tie": "If removed: ties",
}
MARGINS = {PICK: "pick_margin", GIFT: "gift_margin"}
WHO = {
    DRAWN: "a player who draws it",
    DEALT: "a player dealt it at the start",
    CHOICE: "a player who takes it, and not the best alternative,",
    OFFER: "a player who may take it",
    PICK: "a player who takes it at the first chance",
    GIFT: "a player given it free at the start",
}
MEANINGS = {
    DRAWN: "what drawing the card adds, next to an average draw",
    DEALT: "what starting with it adds, next to an average card",
    CHOICE: "what taking it at its price adds, next to the best alternative, over all chances",
    OFFER: "what the chance to take it adds, for a player who may leave it",
    PICK: "what taking it as soon as possible adds, next to leaving it that turn",
    GIFT: "what a free extra copy adds, whatever its price",
    "ban_loss": "what one player loses if only they may not use it (bots do not adapt to a ban)",
    "removal": "what changes when it leaves the game",
}


def axis_of(figure: str, stakes: Stakes) -> str:
    return f"{stakes.gain_axis}, {TITLES[figure].lower()}"


def legend(figures: list[str], stakes: Stakes) -> str:
    parts = [f'"{TITLES[f].partition(":")[0]}" is {MEANINGS[f]}.' for f in MEANINGS if f in figures]
    return " ".join([f"Figures are extra {stakes.units}.", *parts])


def card_labels(*manifests: Manifest) -> dict[str, list[str]]:
    """By card: its group, in the singular and the plural, its type and its tags."""
    found: dict[str, set[str]] = {}
    for manifest in manifests:
        game, cells = manifest.game, {(*c.sheets.values(),): c for c in manifest.cells}
        for cell in cells.values():
            for card, row in zip(cell.cards, manifest.card_rows(cell), strict=True):
                labels = card.group, game.groups.get(card.group), row.get("type"), row.get("tags")
                found.setdefault(card.name, set()).update(filter(None, labels))
    return {name: sorted(labels) for name, labels in found.items()}
