"""Every page works as written, and its links and options are real."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from manual import PAGES, Page, follow
from manual.exempt import NOT_RUN
from support import ROOT
from tandem import _reference

# A fixture of each of these tests follows the page, so that nothing is built twice.
FOLLOWED_BY = {
    "docs/hankerson.md": "test_hankerson.py",
    "docs/models-cpp.md": "test_cmake_package.py",
    "docs/models-rtl.md": "test_rtl.py",
    "docs/own-firmware.md": "test_own_firmware.py",
}


@pytest.mark.any_worker
@pytest.mark.parametrize("name", [name for name in PAGES if name not in FOLLOWED_BY])
def test_a_page_works_from_top_to_bottom(name, tmp_path):
    follow(Page(name), tmp_path)


@pytest.mark.parametrize(("name", "test"), FOLLOWED_BY.items())
def test_another_test_follows_the_page(name, test):
    source = (ROOT / "tests/system" / test).read_text()
    assert f'PAGE = Page("{name}")' in source
    assert "follow(PAGE, " in source


@pytest.mark.parametrize(("name", "start"), NOT_RUN)
def test_an_exemption_is_for_one_block(name, start):
    assert sum(block.text.startswith(start) for block in Page(name).blocks) == 1


def test_links_lead_to_files_and_headings():
    pages = {page.path: page for page in map(Page, PAGES)}
    broken = []
    for page in pages.values():
        for link in page.links:
            scheme, _, path, _, anchor = map(unquote, urlsplit(link))
            target = (page.path.parent / path).resolve() if path else page.path
            if not (scheme or (anchor in pages[target].anchors if anchor else target.exists())):
                broken.append(f"{page.name}: {link}")
    assert not broken, "\n".join(broken)


def test_the_readme_lists_every_page():
    assert set(PAGES) - set(Page("README.md").links) == {"README.md"}


def test_commands_quoted_in_prose_have_their_options(cli):
    options = {}
    for name in PAGES:
        for span in Page(name).code_spans:
            if quoted := re.match(r"tandem ([a-z]+)(.*?)( -- |$)", span):
                options.setdefault(quoted[1], set()).update(re.findall(r"--\w[\w-]*", quoted[2]))
    assert "--secret" in options["leak"]
    for command, used in options.items():
        ended = cli(command, "--help")
        assert ended.status == 0, command
        assert used <= set(re.findall(r"--\w[\w-]*", ended.out)), command


def test_the_component_reference_is_current():
    assert Page("docs/components.md").text == _reference.markdown(), "./dev docs"
