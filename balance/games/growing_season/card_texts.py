"""What each card says, for a person who plays."""

from balance.games.growing_season.cards import Crop, EventCard, Fish, MineCard, Tool, Upgrade
from balance.games.growing_season.settings import Settings
from balance.kit import Card, Setup

_BY_LEVEL = "{0}, {1} or {2} for a crop of level up to 3, of 4, or above"
_UPGRADES = {
    "animal": "Pays at the start of your turns: {track}, over and over.",
    "plot": f"One more plot. Its harvests add {_BY_LEVEL}.",
    "sprinkler": "Waters each of your crops {0} at the start of your turn.",
    "harvester": "Harvests your ripe crops at the start of your turn.",
    "fertiliser": "Each harvest pays {0} more.",
    "fodder": "Each animal pays {0} more.",
    "pet": "Turns over a mine card or a small fish for you each turn.",
    "pickler": f"Holds a harvested crop, and next turn pays {_BY_LEVEL}.",
    "assorted seeds": "You may buy the top crop of a deck, unseen.",
    "equipment": "Mining takes one card and not two, and each card fishes 0.5 more.",
    "seed maker": "Holds a harvested crop, to plant again free in a later turn.",
    "warehouse": "Holds bought crops, to plant while you water in a later turn.",
}
_EVENTS = {
    "advance": "NATSUME fills a square at once.",
    "price rise": "Crops and tools cost 1 more until NATSUME next fills a square.",
    "theft": "You lose all your coins that are not on the board.",
    "havoc": "You give up an upgrade.",
    "pesticides": "You lose every crop on your plots.",
}


def card_text(setup: Setup[Settings], card: Card) -> str:
    if isinstance(card, Crop):
        gathers = f", gathering {sum(card.gathering)} on the way" * any(card.gathering)
        pays = "" if card.harvest is None else f" Harvest {card.harvest}."
        return f"Level {card.level}{gathers}.{pays}"
    if isinstance(card, Tool):
        fishing = card.fishing * (setup.settings.side_deck == "fishing")
        uses = {"waters": card.waters, "harvests": card.harvests, "fishes": fishing}
        return ", ".join(f"{use} {n:g}" for use, n in uses.items() if n).capitalize() + "."
    if isinstance(card, Upgrade):
        return _UPGRADES[card.effect].format(*card.values, track=", ".join(map(str, card.values)))
    if isinstance(card, EventCard):
        return _EVENTS[card.effect]
    if isinstance(card, Fish):
        return f"Takes {card.symbols:g} of line, and pays {card.pays}."
    return f"Pays {card.pays}." if isinstance(card, MineCard) else ""
