"""The questions that docs/findings.md answers, and the commands that play each."""

from collections.abc import Mapping
from dataclasses import dataclass, field

SHARE, AMOUNT, RATIO = "share", "amount", "ratio"


@dataclass(frozen=True)
class Question:
    title: str
    commands: list[str]
    figures: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """By heading, a figure and how to show it. `{first}` is the first label of the line-up."""
    cards: tuple[str, ...] = ()
    """The rows, if not the setups. Each takes the place of `{card}` in a figure."""
    sentences: int = 0
    """How many of each report's own findings to give."""
    note: str = ""


def _by_both(command: str, expert_games: int, learned_games: int) -> list[str]:
    sizes = {"expert": expert_games, "learned": learned_games}
    return [f"{command.replace('BOT', bot)} --n {games}" for bot, games in sizes.items()]


def _gifts(game: str, title: str, cards: tuple[str, ...], games: int) -> Question:
    only = " ".join(f'--only "{card}"' if " " in card else f"--only {card}" for card in cards)
    commands = _by_both(f"cards --game {game} --strategy BOT {only}", games, games)
    return Question(title, commands, {"A free copy adds": ("card.{card}.gift_lift", SHARE)}, cards)


def _strength(game: str, title: str, others: str, search: str, side_deck: str = "") -> Question:
    def against_expert(names: str) -> str:
        return '--vary "strategy=' + ",".join(f"[{name},expert]" for name in names.split()) + '"'

    commands = [
        f"sweep --game {game} {against_expert(others)} --n 10000",
        *[f"sweep --game {game} {against_expert(side_deck)} --set side_deck=fishing --n 10000"]
        * bool(side_deck),
        *[f"sweep --game {game} --strategy {search}"] * bool(search),
    ]
    return Question(title, commands, {"The first wins": ("win.{first}", SHARE)})


_FIRST = {"Seat 1 wins": ("seat_1_win", SHARE)}
_TURNS = {"Turns": ("turns", AMOUNT)}
_UNFINISHED = {"Unfinished": ("unfinished", SHARE)}
_WINS = {"The first wins": ("win.{first}", SHARE)}
_SLOPPY = "--strategy BOT --strategy sloppy=BOT:mistakes=0.05"
QUESTIONS = {
    "farmers": [
        Question(
            "What is going first worth?",
            _by_both("sweep --game farmers --strategy BOT --players 2,3,4,6 --price", 50000, 10000),
            _FIRST | {"One starting point adds": ("handicap_slope", SHARE)},
        ),
        Question(
            "Do equal turns cure that?",
            _by_both("sweep farmers/endings --strategy BOT", 200000, 40000),
            _FIRST | _TURNS | {"Ties": ("tie", SHARE)},
        ),
        _gifts(
            "farmers",
            "Which cards matter most?",
            ("Hogs", "Cows", "County Fair", "Thanksgiving", "Wax"),
            6000,
        ),
        Question(
            "What does the rebalanced deck change?",
            ["sweep farmers/rebalanced"],
            sentences=2,
            note="Play it with `--cards rebalanced`. It came from `balance rebalance`, first on "
            "the Markets' points and then on the costs of the Crops and Animals.",
        ),
    ],
    "growing-season": [
        Question(
            "Do the `+` cards make the mine less of a gamble?",
            _by_both("sweep growing-season/mine-decks --strategy BOT", 50000, 15000),
            {
                "Spread of mine luck": ("sd.mine_luck", RATIO),
                "Spread of mine income": ("sd.mine_income", RATIO),
                "Mine luck decides at least": ("luck.mine.share", SHARE),
            },
            note="There are three readings of those cards. A spread is over that of `minus`.",
        ),
        Question(
            "Does the better player win more often with them?",
            _by_both(f"sweep growing-season/mine-skill {_SLOPPY}", 50000, 15000),
            _WINS,
            note="It meets a copy of itself that slips on one move in twenty.",
        ),
        Question(
            "Does the better starter wheat make up for going second?",
            _by_both("sweep growing-season/starter-wheat --strategy BOT", 50000, 15000),
            _FIRST,
        ),
        Question(
            "Does the asymmetrical board lift a novice to even?",
            _by_both(
                "sweep growing-season/asymmetrical-board --strategy BOT "
                "--strategy novice=BOT:mistakes=0.05",
                50000,
                10000,
            ),
            {"The novice wins": ("win.novice", SHARE)},
        ),
        Question(
            "How hard is the solo game?",
            [
                "sweep growing-season/solo-difficulties",
                "sweep growing-season/solo-difficulties --strategy learned --n 5000",
            ],
            {"Wins": ("seat_1_win", SHARE)},
        ),
        _gifts(
            "growing-season",
            "Which cards matter most?",
            ("Hens", "Harvester", "Coffee", "Radish", "Can x5 (3 fish)"),
            3000,
        ),
        Question(
            "What should the crops cost?",
            ["cards --game growing-season --strategy expert --only Crops --budget 3000000"],
            sentences=2,
            note="Each price assumes that the other crops stay as they are.",
        ),
        Question(
            "Which cards are a combo?",
            ["cards --game growing-season --strategy expert --pairs --budget 3000000"],
            sentences=3,
        ),
        Question(
            "What does haggling change?",
            ["sweep growing-season/haggling"],
            _FIRST | _TURNS | {"Coins spent on crops": ("crop_spending", AMOUNT)},
            note="Only one-off discounts are played, and no promises or pacts.",
        ),
    ],
    "three-seeds": [
        Question(
            "What is going first worth, on each crop sheet?",
            _by_both("sweep three-seeds/seat-advantage --strategy BOT", 50000, 6000),
            _FIRST | _UNFINISHED,
            note="A game can go on for ever, as nothing in the rules makes a player score a crop.",
        ),
        Question(
            "Do starting points cure that?",
            [
                "sweep three-seeds/seat-causes",
                "sweep three-seeds/seat-causes --strategy learned --n 6000",
            ],
            _FIRST | {"Seat 4 wins": ("seat_4_win", SHARE)},
            note="There are four players. The head start is `start_points=[0,3,6,9]`.",
        ),
        Question(
            "What does forgetting cost?",
            ["sweep three-seeds/memory --vary cards=shipped --n 20000"],
            {"Wins against `expert`": ("win.player", SHARE)},
            note="`learned` cannot be made to forget.",
        ),
        _gifts(
            "three-seeds",
            "Which Events matter?",
            ("Early Harvest", "Wild Seed", "Extra Seed"),
            3000,
        ),
    ],
    "stronger play": [
        _strength(
            "farmers", "Farmers", "greedy learned", "search:budget=1000 --strategy expert --n 200"
        ),
        _strength(
            "growing-season",
            "Growing Season",
            "greedy miner quick_crops tool_buyer rancher learned",
            "search:budget=400 --strategy expert --n 120",
            "cautious_fisher bold_fisher",
        ),
        _strength(
            "three-seeds",
            "3 Seeds",
            "greedy homesteader neighbour collector forgetful learned",
            "search:budget=100 --strategy expert --n 60",
        ),
        _strength("pig", "Pig", "greedy", ""),
    ],
}
