import re
from pathlib import Path

import numpy as np
import pytest

from fitbench.datasets import dataset
from fitbench.engine.meta.hba.model import COST_AWARE

PHASES = "1 Split", "2 Hyperspheres", "3 Homogeneous sets", "4 Breaking", "4 Expansion"


def wrap(user, name, preset="Balanced"):
    user.open(dataset(name))
    user.go("Classify")
    user.choose("HBA", preset)
    user.type("Folds", "2")
    user.click("Start")
    user.go("Evaluate", "Hyperspheres")
    return user.find("Hyperspheres")


def test_the_phases_the_rows_and_the_sliders(user):
    plot, counts = wrap(user, "spirals"), []
    tested = user.state.selected.predictions
    for phase in PHASES:
        user.click(phase)
        counts.append(len(user.cells("Spheres")))
        assert plot.wrong.sum() == np.sum(tested.extras[COST_AWARE] != tested.truth)
    assert counts[0] == 0 < counts[1] <= 4 < counts[2]
    user.click("5 Final system")
    assert plot.wrong.sum() == np.sum(tested.decisions != tested.truth)

    user.click_plot("Hyperspheres", *plot.points[0])
    assert "Row 1 is negative. When tested, it was called negative." in user.text()
    said = re.search(r"base (\S+), pull (\S+), hold (\S+); in all (\S+),", user.text())
    *parts, total = (float(each.replace("−", "-")) for each in said.groups())
    own, other = np.roll(tested.shares[tested.rows == 0][0], -user.state.table.classes[0])
    assert sum(parts) == pytest.approx(total) == pytest.approx(np.log(own / other), abs=0.02)
    user.find("Spheres").selectRow(3)
    assert plot.item.selected == 3 and "Sphere 4: " in user.text()

    user.slide("β+", 1)
    assert {row[1] for row in user.cells("Spheres")} == {"negative"}
    user.click("Run with these thresholds")
    assert user.state.selected.choices[0]["β+"] == "off"
    assert user.window.minimumSizeHint().width() <= 1280
    assert user.window.minimumSizeHint().height() <= 650


def test_spheres_are_circles_of_the_listed_radius_and_hold_their_rows(user):
    plot = wrap(user, "spirals")
    across, up = plot.getViewBox().viewPixelSize()
    assert across == pytest.approx(up) and plot.item.transform().isIdentity()
    assert [row[3] for row in user.cells("Spheres")] == [f"{each:.2f}" for each in plot.item.radii]
    found, _ = plot._system.decide(plot._scene.builder.training.points)
    for _ in "rescaled", "own":
        drawn = [plot.item.sphere_at(*point) is not None for point in plot.points]
        assert drawn == (found != -1).tolist()
        shown = plot.points
        user.click("Own units")
    assert shown == pytest.approx(user.state.table.values[:, :2])


def test_the_table_of_three_learners(user):
    wrap(user, "labor", "Published")
    assert "This is a projection" in user.text()
    user.click("Three learners, three costs…")
    names = [row[1] for row in user.cells("Three learners, three costs")[2:9:3]]
    assert names == [f"{learner}-HBA, published" for learner in ("Tree", "SVM", "Network")]


def test_runs_of_format_version_1_keep_their_spheres(user):
    user.open(Path(__file__).parents[1] / "projects" / "version-1.fitbench")
    for result in [each for each in user.state.runs if each.recipe.hba]:
        user.state.select(result)
        user.go("Evaluate", "Hyperspheres")
        assert len(user.cells("Spheres")) == int(result.choices[-1]["Spheres"])
        assert "Spheres decide" in user.text()
        user.click_plot("Hyperspheres", *user.find("Hyperspheres").points[0])
        assert "The base alone" in user.text()
