import numpy as np
from tables import table_of

from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoding import MOST_LABELS, Encoder


def test_the_scale_and_the_fillings_come_from_the_training_rows():
    table = table_of(
        [1, 1, 2, 1, 1],
        colour=["red", "blue", "blue", None, "green"],
        x=[1, 1, 5, None, 103],
        constant=[7, 7, 7, 7, 8],
        y=list("ababa"),
    )
    sample = Sample.of(table)
    encoder = Encoder.of(sample.take(np.arange(3)))
    assert encoder.names == ["x", "colour = red", "colour = blue"]
    assert list(encoder.sources) == [1, 0, 0]
    expected = [[-1, 1, 0], [-1, 0, 1], [1, 0, 1], [0, 0.25, 0.75], [50, 0, 0]]
    assert np.allclose(encoder.dense(sample), expected)


def test_rare_labels_get_sparse_columns_and_row_names_none():
    rows = range(6000)
    table = table_of(
        name=[f"row {row}" for row in rows],
        town=[f"town {row % 2000}" if row % 2 else "capital" for row in rows],
        y=["a", "b"] * 3000,
    )
    sample = Sample.of(table)
    encoder = Encoder.of(sample)
    assert encoder.dense(sample).shape == (6000, MOST_LABELS)
    assert encoder.names[0] == "town = capital"
    found_rows, columns = encoder.complete(sample).nonzero()
    assert list(found_rows) == list(rows)
    towns = [table.attributes[1].text(value) for value in sample.column(1)]
    assert list(np.array(encoder.names)[columns]) == [f"town = {town}" for town in towns]
