"""Why the values of a box are turned down."""

from typing import Literal

from pbem.service.problems import GameProblem
from pbem.translator import Translator


class BoxProblem(GameProblem):
    def __init__(
        self, what: Literal["costs-nothing", "too-many-towers", "blank", "has-mistakes"]
    ) -> None:
        super().__init__()
        self.what = what

    def explain(self, words: Translator) -> str:
        return {
            "costs-nothing": words._("A card must need at least one material."),
            "too-many-towers": words._("A plan may have 8 towers at most."),
            "blank": words._("This must be filled in."),
            "has-mistakes": words._("Mend the mistakes first."),
        }[self.what]
