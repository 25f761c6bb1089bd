"""The pytest plug-in. It lies outside the package, so that only its users import that."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    import tandem

__all__ = ["tandem_chip"]

_MARK = "tandem(config, *, firmware=None, set=None)"


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{_MARK}: the platform that tandem_chip gives")


@pytest.fixture
def tandem_chip(request: pytest.FixtureRequest) -> Iterator["tandem.Platform"]:
    """A new tandem.Platform, made from the arguments of the closest ``tandem`` mark.

    Paths count from the test's file. If the test fails, its report has what the firmware printed.
    """
    import tandem

    def open_platform(config: Any, *, firmware: Any = None, set: Any = None) -> tandem.Platform:
        folder = request.path.parent
        config = folder / config if (folder / config).is_file() else config
        return tandem.Platform(config, firmware=firmware and folder / firmware, set=set)

    mark = request.node.get_closest_marker("tandem")
    if mark is None:
        pytest.fail(f"tandem_chip needs a platform; add @pytest.mark.{_MARK}", pytrace=False)
    try:
        chip = open_platform(*mark.args, **mark.kwargs)
    except TypeError:
        problem = f"the mark's arguments will not do; write @pytest.mark.{_MARK}"
    except tandem.Error as error:
        problem = str(error)
    else:
        yield chip
        if printed := chip.console.decode(errors="replace"):
            request.node.add_report_section("teardown", "firmware console", printed)
        return
    pytest.fail(problem, pytrace=False)
