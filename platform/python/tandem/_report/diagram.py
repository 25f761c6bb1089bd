"""The block diagram: initiators stand on the bus, targets hang from it, and long rows wrap."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from tandem._report.page import render
from tandem._report.text import quantity, shortened
from tandem._units import size

COLUMNS = 7
PITCH = 138  # From one box to the next.
WIDTH, HEIGHT = 126, 62
STUB = 24  # From a box to its bar.
TAG = 30  # Room under a box for its interrupt.
LEFT = 22  # Room for the trunk that joins the bars.
LETTER = 6.2  # The width of one, roughly.


class Box(NamedTuple):
    x: float
    y: float
    width: float
    kind: str
    lines: Sequence[str]
    tooltip: str
    interrupt: str


class Wire(NamedTuple):
    kind: str
    x1: float
    y1: float
    x2: float
    y2: float


class Label(NamedTuple):
    x: float
    y: float
    text: str


def block_diagram(chip: dict[str, Any]) -> Markup:
    drawing = _Drawing(chip)
    width = max(box.x + box.width for box in drawing.boxes) + 2
    return render("diagram", drawing=drawing, width=width, height=drawing.bottom, box_height=HEIGHT)


class _Drawing:
    def __init__(self, chip: dict[str, Any]) -> None:
        self.boxes: list[Box] = []
        self.wires: list[Wire] = []
        self.labels: list[Label] = []
        self.bottom = 2.0
        self._chip = chip
        self._components: dict[str, Any] = chip["config"]["components"]
        self._mapped = {entry["name"]: entry for entry in chip["memory_map"]}

        bridges = self._of_type("bus.bridge")
        buses = [name for name in self._of_type("bus.") if name not in bridges]
        shared = [
            name
            for name in self._components
            if name not in (*chip["cores"], *buses, *bridges, *self._of_type("supply."))
            and not self._placed(name, "owner")
            and not self._placed(name, "bridge")
        ]
        movers = [name for name in self._of_type("peripheral.dma") if name in shared]
        targets = [name for name in shared if name not in movers]
        order = ["accelerator", "function", "memory", "peripheral"]
        targets.sort(key=lambda name: order.index(self._kind(name)))

        bars = [self._stand(row) for row in self._rows([*chip["cores"], *movers])]
        for bus in buses:
            text = f"{shortened(bus, 8)}: {self._detail(bus)}"
            self.labels.append(Label(LEFT + 22, bars[-1] - 8, text))
        self.bottom = bars[-1]
        bars += self._hang(targets, "bus", LEFT, COLUMNS)
        bars += [self._bridge(name) for name in bridges]
        self.wires.append(Wire("bus", 4, bars[0], 4, bars[-1]))

    def _of_type(self, prefix: str) -> list[str]:
        return [name for name, each in self._components.items() if each["type"].startswith(prefix)]

    def _placed(self, name: str, key: str) -> str | None:
        return self._mapped[name][key] if name in self._mapped else None

    def _owned(self, core: str) -> list[str]:
        return [name for name in self._mapped if self._placed(name, "owner") == core]

    def _rows(self, initiators: Sequence[str]) -> Iterator[list[str]]:
        row: list[str] = []
        for name in initiators:
            if row and sum(len(self._owned(each)) or 1 for each in (*row, name)) > COLUMNS:
                yield row
                row = []
            row.append(name)
        yield row

    def _stand(self, initiators: Sequence[str]) -> float:
        """Draws initiators on a bar, each under what it owns, and gives the bar's height."""
        top = self.bottom
        y = top + (HEIGHT + TAG + 6 if any(map(self._owned, initiators)) else 0)
        bar = y + HEIGHT + STUB + 6
        x = float(LEFT)
        for name in initiators:
            owned = self._owned(name)
            for index, target in enumerate(owned):
                self._box(target, x + index * PITCH, top)
                self._stub(x + index * PITCH, top + HEIGHT, y)
            columns = len(owned) or 1
            self._box(name, x, y, WIDTH + (columns - 1) * PITCH)
            self._stub(x, y + HEIGHT, bar)
            x += columns * PITCH
        self.wires.append(Wire("bus", 4, bar, max(x, LEFT + 3 * PITCH) - 14, bar))
        self.bottom = bar + STUB
        return bar

    def _hang(self, targets: Sequence[str], kind: str, left: float, columns: int) -> list[float]:
        """Draws targets under bars, of which the first is at `bottom`, and gives their heights."""
        bars = []
        for start in range(0, len(targets) or 1, columns):
            row, bar = targets[start : start + columns], self.bottom
            for index, name in enumerate(row):
                self._box(name, left + index * PITCH, bar + STUB)
                self._stub(left + index * PITCH, bar, bar + STUB)
            self.wires.append(Wire(kind, left - 18, bar, left + len(row) * PITCH - 14, bar))
            self.bottom = bar + STUB + (HEIGHT + TAG + 12 if row else 0)
            bars.append(bar)
        return bars

    def _bridge(self, name: str) -> float:
        bar = self.bottom = self.bottom + HEIGHT / 2
        left = LEFT + PITCH + 24
        self._box(name, LEFT, bar - HEIGHT / 2)
        behind = [each for each in self._mapped if self._placed(each, "bridge") == name]
        last = self._hang(behind, "bridged", left, COLUMNS - 1)[-1]
        self.bottom = max(self.bottom, bar + HEIGHT)
        self.wires += [
            Wire("bus", 4, bar, LEFT, bar),
            Wire("bridged", LEFT + WIDTH, bar, left - 18, bar),
            Wire("bridged", left - 18, bar, left - 18, last),
        ]
        return bar

    def _stub(self, x: float, top: float, bottom: float) -> None:
        self.wires.append(Wire("stub", x + 16, top, x + 16, bottom))

    def _box(self, name: str, x: float, y: float, width: float = WIDTH) -> None:
        lines = [name, self._components[name]["type"], self._detail(name)]
        letters = int(width / LETTER)
        fitted = [
            shortened(name, letters * 2 // 3),
            *(shortened(line, letters) for line in lines[1:]),
        ]
        interrupt = self._interrupt(name)
        tooltip = "\n".join(filter(None, [*lines, interrupt]))
        self.boxes.append(Box(x, y, width, self._kind(name), fitted, tooltip, interrupt))

    def _kind(self, name: str) -> str:
        family = self._components[name]["type"].partition(".")[0]
        if "replaces" in self._components[name]:
            return "function"
        return family if family in ("cpu", "bus", "memory", "peripheral") else "accelerator"

    def _clock(self, name: str) -> str:
        if known := self._chip["cores"].get(name) or self._mapped.get(name):
            return quantity(known["clock_hz"], "Hz")
        return str(self._components[name].get("clock", self._chip["config"]["clock"]))

    def _detail(self, name: str) -> str:
        component, entry = self._components[name], self._mapped.get(name)
        if "replaces" in component:
            return f"for {component['replaces']}"
        if "data_width" in component:
            return f"{component['data_width']} bits, {self._clock(name)}"
        if entry is None:
            return self._clock(name)
        details = [] if entry["kind"] == "registers" else [size(entry["size"])]
        if entry["clock_hz"] != self._chip["clock_hz"] or self._kind(name) == "accelerator":
            details.append(self._clock(name))
        return ", ".join(details)

    def _interrupt(self, name: str) -> str:
        """Names the line at both ends, as a schematic does, since wires would cross everything."""
        if self._components[name]["type"] != "peripheral.intc":
            line = self._components[name].get("irq")
            return "" if line is None else f"irq {line}"
        core = self._placed(name, "owner") or "cpu"
        lines = {
            entry["irq"]
            for entry in self._mapped.values()
            if entry["irq"] is not None and entry["owner"] in (None, core)
        }
        numbers = shortened(",".join(map(str, sorted(lines))), 7)
        return f"irq {numbers} → {shortened(core, 6)}" if lines else ""
