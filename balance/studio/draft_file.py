"""A draft as it is stored."""

from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from balance.errors import BadInput
from balance.files import decode
from balance.studio.design import SheetCell
from balance.validation import cause

DRAFT_FORMAT = 2


class Edit(NamedTuple):
    text: str
    was: str | None
    """In the files, when the edit was made. None for a new card."""


Edits = dict[SheetCell, Edit]
Proposals = dict[tuple[SheetCell, str], Edit]
"""By the cell, and the study that proposed it. `was` is what that study saw."""


class _Entry(BaseModel):
    sheet: str
    card: str
    column: str
    text: str
    was: str | None = None
    study: str = ""

    @property
    def cell(self) -> SheetCell:
        return SheetCell(self.sheet, self.card, self.column)


class _Stored(BaseModel):
    format: int
    edits: list[_Entry] = []
    proposals: list[_Entry] = []


def as_file(edits: Edits, proposals: Proposals) -> bytes:
    stored = _Stored(
        format=DRAFT_FORMAT,
        edits=[_Entry(**cell._asdict(), **edit._asdict()) for cell, edit in edits.items()],
        proposals=[
            _Entry(**cell._asdict(), **edit._asdict(), study=study)
            for (cell, study), edit in proposals.items()
        ],
    )
    return stored.model_dump_json(indent=1, exclude_defaults=True).encode() + b"\n"


def from_file(content: bytes, path: Path) -> tuple[Edits, Proposals]:
    try:
        stored = _Stored.model_validate_json(decode(content, str(path)).text)
    except ValidationError as error:
        problem = error.errors()[0]
        where = "".join(f"{part}: " for part in [".".join(map(str, problem["loc"]))] if part)
        raise BadInput(
            f"{path} holds unsaved edits, and is damaged: {where}{cause(problem)} Mend it, or move "
            "it away."
        ) from None
    if stored.format > DRAFT_FORMAT:
        raise BadInput(f"{path} has the newer draft format {stored.format}. Upgrade balance.")
    return (
        {each.cell: Edit(each.text, each.was) for each in stored.edits},
        {(each.cell, each.study): Edit(each.text, each.was) for each in stored.proposals},
    )
