from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text

from evalclaims.analyses.figure2 import figures as figure2
from evalclaims.analyses.flawed_items.contamination import contamination_sweep
from evalclaims.analyses.flawed_items.fits import fit_lines
from evalclaims.analyses.label_noise import figures as noise
from evalclaims.analyses.label_noise.sweep import noise_sweep
from evalclaims.analyses.task_mix.reweighting import reweighting_sweep
from evalclaims.report.figures.style import paper_style
from tables import classified


def sweeps(models):
    table = classified(np.random.default_rng(0), np.linspace(0.4, 0.9, models), 120, 2, tasks=3)
    table["model"] = "20250101_a-long-scaffold-name_$x^$_" + table["model"]
    table["flaw"] = np.where(table["item"] < "i00020", "leak", None)
    flipped = noise_sweep(table, [0, 0.2, 0.4], draws=2)
    grid, crossings = reweighting_sweep(table, points=61)
    scatter, fits = fit_lines(flipped, contamination_sweep(table, [0.75]), [0.75], [0.2, 0.4])
    return flipped, grid, crossings, scatter, fits


@pytest.mark.parametrize("models", [1, 134])
@pytest.mark.parametrize("draw", [figure2.draw, lambda flipped, *_: noise.draw(flipped)])
def test_names_neither_overlap_nor_leave_the_page(draw, models):
    with paper_style():
        figure = draw(*sweeps(models))
        figure.draw_without_rendering()
        names = {text for text in figure.findobj(Text) if "scaffold" in text.get_text()}
        boxes = [Text.get_window_extent(text) for text in names if text.get_visible()]
    assert len(boxes) >= min(models, 40)
    assert all(box.x0 >= 0 and box.x1 <= figure.bbox.x1 for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
