"""A question's options as strategies get them, and its answer as the rules do."""

from typing import Any

from balance.kit.core.primitives import looked_up, thawed
from balance.kit.views import BaseMove


class Move(BaseMove[Any, Any]):
    """One of the options of a question."""

    def __eq__(self, name: Any) -> bool:
        """Whether it has this name: all of its words, or those before the first brace."""
        return self.kind in looked_up(self._table, "choice", name)

    def __ne__(self, name: Any) -> bool:
        return not self == name

    __hash__ = BaseMove.__hash__

    @property
    def number(self) -> int:
        """The number or the word that it names, or 0."""
        return self._table._as_word(self.kind, self.amount)  # type: ignore[no-any-return]


class Answer(Move):
    """What a player chose, as the rules get it. A pass is false."""

    def __bool__(self) -> bool:
        return not self.is_pass

    @property
    def player(self) -> Any:
        return thawed(self._table)._seats[self.target]
