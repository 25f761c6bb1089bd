"""The tutorial prints what it shows."""

from support import example

PAGE = "docs/power-tutorial.md"


def test_each_step_prints_what_the_page_shows(cli, write, capfd):
    write("lamps.c", example(PAGE, "c"))
    assert cli(*example(PAGE, "sh").split()[1:]).status == 0
    names = {}
    for step in range(4):
        exec(example(PAGE, "python", step), names)
        assert capfd.readouterr().out == example(PAGE, "text", step)
