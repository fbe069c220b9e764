"""A rating function, as the text of its files."""

from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import cast

from balance.resources import shipped_folder
from balance.sources import Bundle, place_of
from balance.text import inert


@dataclass(frozen=True)
class Script:
    bundle: Bundle
    function_name: str

    def load(self) -> FunctionType:
        function = getattr(self.bundle.load(), self.function_name)
        return cast(FunctionType, getattr(function, "py_func", function))

    @property
    def path(self) -> str:
        return self.bundle.files[0].path

    @property
    def is_shipped(self) -> bool:
        return Path(self.path).parent == shipped_folder("strategies")

    @property
    def sources(self) -> dict[str, str]:
        return {inert(Path(file.path).name): file.text for file in self.bundle.files}

    @property
    def place(self) -> str:
        code = self.load().__code__
        return place_of(code.co_filename, code.co_firstlineno)
