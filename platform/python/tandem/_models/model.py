"""What a user writes a model with."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, SupportsIndex, TypeVar, overload

if TYPE_CHECKING:
    from tandem._models.unit import Unit

Method = TypeVar("Method", bound=Callable[..., object])

# The attribute of a method that lists the accesses that call it.
TRIGGERS = "_tandem_triggers"


class Register:
    """A register of a :class:`Model`, which reads and assigns it as an unsigned ``int``.

    Args:
        offset: From the component's ``base``: a multiple of 4 below 0x1000. Without one the
            firmware cannot reach the register, but its switching takes energy all the same.
        help: For ``tandem describe`` and the header.
        bits: Its width, to which an assigned value is cut. More than 32 take several words, of
            which the lowest comes first.
        access: What the firmware may do: ``"read-write"``, ``"read"`` or ``"write"``.
    """

    def __init__(
        self,
        offset: int | None = None,
        help: str = "",
        *,
        bits: int = 32,
        access: str = "read-write",
    ) -> None:
        self._offset, self._help, self._bits, self._access = offset, help, bits, access

    def on_write(self, method: Method) -> Method:
        """Decorates the method to call once the firmware has written the highest byte."""
        return self._calling("on_write", method)

    def on_read(self, method: Method) -> Method:
        """Decorates the method to call once the firmware has read the highest byte."""
        return self._calling("on_read", method)

    def _calling(self, event: str, method: Method) -> Method:
        vars(method).setdefault(TRIGGERS, []).append((self, event))
        return method

    @overload
    def __get__(self, model: None, owner: type) -> Self: ...
    @overload
    def __get__(self, model: "Model", owner: type) -> int: ...
    def __get__(self, model: "Model | None", owner: type) -> Self | int:
        return self if model is None else model._tandem.read(self)

    def __set__(self, model: "Model", value: SupportsIndex) -> None:
        model._tandem.assign(self, value)


class Parameter:
    """A value of a :class:`Model` that a config can set, and a sweep vary.

    Args:
        default: A whole number, or one of the ``choices``.
        help: For ``tandem describe``.
        minimum: The least number that a config may give.
        maximum: The greatest.
        choices: The texts that a config may give, in place of a number.
    """

    def __init__(
        self,
        default: int | str,
        help: str = "",
        *,
        minimum: int = 0,
        maximum: int = 0xFFFF_FFFF,
        choices: Sequence[str] = (),
    ) -> None:
        self._default, self._help = default, help
        self._minimum, self._maximum, self._choices = minimum, maximum, choices

    def __get__(self, model: "Model | None", owner: type) -> Any:
        return self if model is None else model._tandem.parameters[self]

    def __set__(self, model: "Model", value: object) -> None:
        raise AttributeError("only a config sets a parameter; keep this in another attribute")


class Model:
    """The base of a component type. The first paragraph of a subclass's docstring describes it.

    A subclass has :class:`Register` and :class:`Parameter` attributes, and methods that accesses
    call. An ``__init__`` without arguments may set up more state, and the registers at reset.

    Attributes:
        type: The name that configs know it by, such as ``"acme.crc"``.
        area_ge: Its area in gate equivalents, which its clock and static power follow. It may be a
            property, and is read once, after ``__init__``.
    """

    __slots__ = ("_tandem",)

    _tandem: "Unit"
    type: ClassVar[str]
    area_ge: Any = 0

    def work(self, cycles: SupportsIndex) -> None:
        """Is busy for so many cycles. What the method assigns next takes effect after them."""
        self._tandem.work(cycles)

    @property
    def busy(self) -> bool:
        """Whether the work of an earlier access is still going on."""
        return self._tandem.busy

    @property
    def irq(self) -> bool:
        """The interrupt line. It stays as it is assigned."""
        return bool(self._tandem.read(LINE))

    @irq.setter
    def irq(self, level: object) -> None:
        self._tandem.assign(LINE, bool(level))


LINE = Register(bits=1)
