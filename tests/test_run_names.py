import pytest

from fitbench.engine.recipe import Recipe


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({}, "Tree"),
        ({"learner": {"kind": "tree", "min_leaf": 15}}, "Tree, 15 rows per leaf"),
        ({"learner": {"kind": "tree", "pruning": "mdl"}}, "Tree, MDL"),
        (
            {"learner": {"kind": "tree", "confidence": 0.1, "subtree_raising": False}},
            "Tree, confidence 0.1, subtree raising off",
        ),
        ({"learner": {"kind": "knn", "k": 3}, "seed": 4}, "3-NN, seed 4"),
        (
            {"learner": {"kind": "bagging", "size": 30, "base": {"kind": "tree", "min_leaf": 9}}},
            "Bagging (Tree), 9 rows per leaf, 30 members",
        ),
        (
            {"learner": {"kind": "vote", "members": [{"kind": "tree"}, {"kind": "knn"}]}},
            "Vote of 2, Tree + 5-NN",
        ),
        ({"sampler": {"kind": "smote", "neighbours": 3}}, "Tree, SMOTE, 3 neighbours"),
        ({"hba": {"preset": "published"}}, "Tree-HBA, published"),
        (
            {"learner": {"kind": "logistic", "c": 5}, "choosing": {"tune": "holdout"}},
            "Logistic, tuned",
        ),
    ],
)
def test_a_name_says_what_differs_from_the_defaults(settings, name):
    assert Recipe(**settings).name == name
