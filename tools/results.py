"""Makes docs/results.md and the studies' plots. `./dev docs` runs this."""

from functools import partial
from pathlib import Path

from tandem._cli import study_page
from tandem._report import plot
from tandem._studies import _page, reproduce

DOCS = Path(__file__).resolve().parents[1] / "docs"

studies = reproduce()
(DOCS / "results.md").write_text(_page.markdown(studies), "utf-8")
(DOCS / "plots").mkdir(exist_ok=True)
for study in studies:
    if study.plots:
        draw = partial(study_page.draw, study.plots)
        (DOCS / f"plots/{study.name}.png").write_bytes(
            plot.rendered(study_page.HEIGHT, draw, "png", 96)
        )
