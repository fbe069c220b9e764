"""A learned player's file: arrays of numbers and a header, none of which is ever run."""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, ValidationError

from balance.errors import BadInput
from balance.importers.sheets.cards import MAX_CARDS, Cards
from balance.kit.core.vectors import UNITS
from balance.kit.state import MAX_SEATS, MAX_TURNS
from balance.players.learned.card_columns import MAX_COLUMNS, Column, card_key, card_matrix
from balance.players.learned.features import Features, Stored

WEIGHTS_FORMAT = 2
MAX_WEIGHTS_BYTES = 50_000_000
"""Both of the file, and of its arrays when unpacked."""
MAX_CARD_SHEETS = 128
_ARRAYS = {"scales": "<f8", "plain": "<f2", "by_name": "<f2", "by_column": "<f2"}


class Practised(Stored):
    """One of the setups in which it learned."""

    players: int = Field(ge=1, le=MAX_SEATS)
    settings: dict[str, Any]
    rules: str = ""
    sheets: str = ""
    """Hashes of the rules and of the cards. Format 1 has neither."""


class BestReply(Stored):
    """What a player that was trained only to beat it gained over it."""

    games: int = Field(ge=0)
    """Of that training."""
    players: int = Field(ge=1, le=MAX_SEATS)
    value: float
    low: float
    high: float
    unit: float = Field(gt=0)
    """The payoff that counts as much as a win."""
    is_current: bool = True
    """If not, it has caught up with some change since."""


class Header(Stored):
    format: int = Field(default=WEIGHTS_FORMAT, ge=1)
    game: str
    offers: tuple[str, ...]
    """All that the game's view and move then offered."""
    features: Features = Field(alias="senses")
    base: str
    base_hash: str
    uses_base: bool
    cards: dict[str, dict[str, float]] = Field(max_length=MAX_CARDS)
    """The values that each card had."""
    columns: tuple[Column, ...] = Field(max_length=MAX_COLUMNS)
    setups: tuple[Practised, ...] = Field(alias="tables", min_length=1)
    games: int = Field(ge=0)
    patience: int = Field(default=0, ge=0, le=MAX_TURNS)
    """The turns after which it draws its moves by lot, or 0 for never."""
    reach: float = Field(default=0, ge=0, le=100)
    mixes: bool = False
    """These two are as in `Learner`."""
    best_reply: BestReply | None = None
    was_improving: bool = False
    """When its training ended."""
    blind_to: tuple[str, ...] = ()
    """What the view offers that will not compile."""


@dataclass(frozen=True, eq=False)
class Weights:
    header: Header
    scales: NDArray[np.float64]
    """The usual value and the scale of each plain row's input."""
    plain: NDArray[Any]
    by_name: NDArray[Any]
    """For each feature of cards, a row for card 0 and for each card in the header."""
    by_column: NDArray[Any]
    """For each feature of cards, a row for each column. A card's row is the sum of both kinds."""

    def with_header(self, **changes: object) -> "Weights":
        return replace(self, header=self.header.model_copy(update=changes))

    def named_rows(self, cards: Cards) -> NDArray[Any]:
        """`by_name` in the order of these cards. A card that it has never met has zeros."""
        places = {key: place for place, key in enumerate(self.header.cards, 1)}
        known = np.array([0, *(places.get(card_key(card), -1) for card in cards)])
        return np.where(known[:, None] >= 0, self.by_name[:, known], 0)

    def matrix_for(self, cards: Cards) -> NDArray[np.float32]:
        """In double precision these sums are exact, so their order does not matter."""
        by_card = card_matrix(cards, self.header.columns) @ self.by_column.astype(float)
        rows = (by_card + self.named_rows(cards)).reshape(-1, UNITS)
        matrix = aligned_rows(len(self.plain) + len(rows))
        matrix[:] = np.concatenate([self.plain, rows])
        return matrix

    def with_columns(self, columns: tuple[Column, ...]) -> "Weights":
        """With room to learn of those that it lacks, such as a new verb. It plays as before."""
        own = self.header.columns
        new = [each for each in columns if each.name not in {old.name for old in own}]
        header = self.header.model_copy(update={"columns": (*own, *new)[:MAX_COLUMNS]})
        more = ((0, 0), (0, len(header.columns) - len(own)), (0, 0))
        return replace(self, header=header, by_column=np.pad(self.by_column, more))

    def to_bytes(self) -> bytes:
        arrays: Any = {name: getattr(self, name).astype(kind) for name, kind in _ARRAYS.items()}
        header = np.frombuffer(self.header.model_dump_json(by_alias=True).encode(), np.uint8)
        np.savez_compressed(file := io.BytesIO(), header=header, **arrays)
        return file.getvalue()

    @property
    def digest(self) -> str:
        """Of what decides its moves."""
        parts = {"features", "uses_base", "columns", "patience"}
        parts |= {"reach", "mixes"} if self.header.reach else set()
        facts = [self.header.model_dump_json(include=parts, by_alias=True), *self.header.cards]
        arrays = b"".join(getattr(self, name).tobytes() for name in _ARRAYS)
        return hashlib.sha256(json.dumps(facts).encode() + arrays).hexdigest()


def aligned_rows(count: int) -> NDArray[np.float32]:
    """Zeros that start on a cache line, which makes a row half as costly to read."""
    memory = np.zeros(count * UNITS + 16, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + count * UNITS].reshape(count, UNITS)


def _shapes_of(header: Header) -> dict[str, tuple[int, ...]]:
    rows, sheets = header.features.plain_rows, header.features.card_sheets
    return {
        "scales": (rows, 2),
        "plain": (rows, UNITS),
        "by_name": (sheets, len(header.cards) + 1, UNITS),
        "by_column": (sheets, len(header.columns), UNITS),
    }


def blank_weights(header: Header) -> Weights:
    shapes = _shapes_of(header)
    return Weights(header, **{name: np.zeros(shapes[name], kind) for name, kind in _ARRAYS.items()})


def untaught_weights(game: str, base: str, base_hash: str) -> Weights:
    """They hold the place of a player that has not even looked at the game."""
    header = Header(
        game=game,
        offers=(),
        senses=Features(kinds=1, each=()),
        base=base,
        base_hash=base_hash,
        uses_base=base != "random",
        cards={},
        columns=(),
        tables=(Practised(players=1, settings={}),),
        games=0,
    )
    return blank_weights(header)


def _unpacked(content: bytes) -> dict[str, NDArray[Any]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(each.file_size for each in archive.infolist()) > MAX_WEIGHTS_BYTES:
            raise BadInput(f"it unpacks to over the limit of {MAX_WEIGHTS_BYTES / 1e6:g} MB")
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        return {name: np.asarray(archive[name]) for name in archive.files}


@lru_cache(maxsize=8)
def read_weights(content: bytes) -> Weights:
    """Raises `BadInput` with a cause that can follow the file's name."""
    try:
        arrays = _unpacked(content)
        text = arrays.pop("header").tobytes()
        version = json.loads(text)["format"]
    except BadInput:
        raise
    except Exception:  # A broken archive fails in a dozen ways.
        raise BadInput("it is damaged, or is not a file that `balance learn` wrote") from None
    if type(version) is int and version > WEIGHTS_FORMAT:
        raise BadInput(f"its format, {version}, is newer than this version reads. Upgrade balance")
    try:
        header = Header.model_validate_json(text)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadInput(f"it is damaged: {place} in its header is impossible") from None
    shapes, sheets = _shapes_of(header), header.features.card_sheets
    for name in sorted(shapes.keys() | arrays.keys()):
        array = arrays.get(name, np.empty(0))
        fits = array.shape == shapes.get(name) and array.dtype == _ARRAYS[name]
        if not fits or sheets > MAX_CARD_SHEETS or not np.isfinite(array).all():
            raise BadInput(f"it is damaged: the array {name} does not fit its header")
    return Weights(header, **arrays).with_header(format=WEIGHTS_FORMAT)
