"""What decides a set of traces, as the user gave it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from tandem._error import Error
from tandem._simulation import Option

SIGNALS = ("chip_a", "pin_a")
MOST_TRACES = 10**10

GivenInputs: TypeAlias = Mapping[str, object] | Callable[[int], Mapping[str, object]] | None


@dataclass(frozen=True, kw_only=True)
class Request:
    traces: int
    region: str | None = None
    trigger: str | None = None
    start: str | None = None
    calls: int | None = None
    secret: list[str]
    random: list[str]
    inputs: GivenInputs = None
    send: str | None = None
    encode: Callable[[bytes], bytes] | None = None
    reply: str | None = None
    signal: str = "chip_a"
    random_phase: bool = False
    from_command_line: bool = False

    def __post_init__(self) -> None:
        self.check_count("traces", 1, MOST_TRACES)
        if self.calls is not None:
            self.check_count("calls", 1, 1 << 32)
        for key in ("region", "trigger", "start", "send", "reply"):
            if not isinstance(getattr(self, key), str | None):
                raise self.refusal(
                    key, f"a {type(getattr(self, key)).__name__} will not do; give text"
                )
        if self.signal not in SIGNALS:
            raise self.refusal("signal", f"{self.signal!r} will not do; give chip_a or pin_a")
        if self.region is not None and self.trigger is not None:
            raise self.refusal("trigger", f"{self.name('region')} marks the span already; drop one")
        if not (self.encode is None or callable(self.encode)):
            raise self.refusal("encode", "give a function from bytes to bytes")
        for key in ("encode", "reply"):
            if getattr(self, key) is not None and self.send is None:
                raise self.refusal(key, f"nothing is sent; give {self.name('send')} too")

    def name(self, key: str) -> str:
        """What a message calls an argument."""
        if not self.from_command_line:
            return key
        return "--from" if key == "start" else "--" + key.replace("_", "-")

    def option(self, key: str, text: str) -> Option:
        return Option(text, self.name(key))

    def refusal(self, key: str, problem: str) -> Error:
        return Error(f"{self.name(key)}: {problem}")

    def check_count(self, key: str, least: int, most: int) -> None:
        value = getattr(self, key)
        if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
            raise self.refusal(
                key, f"{value!r} will not do; give a whole number from {least} to {most:,}"
            )

    def as_json(self) -> dict[str, Any]:
        """Without the number of traces, and what only Python can say."""
        keys = ("trigger", "start", "secret", "random", "send", "reply", "signal", "random_phase")
        return {key: getattr(self, key) for key in keys} | {"calls": int(self.calls or 0)}
