"""The options of `read`, which are also the keys of a source in the config."""

from pydantic import Field

from evalclaims.strict import Strict


class ReadOptions(Strict):
    columns: dict[str, str] = Field(default_factory=dict)
    no_flaw: list[str] = Field(default_factory=list)
