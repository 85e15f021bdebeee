"""Conformance tests that are wrong for the ensembles."""

NOT_FOR = {
    "test_the_heavier_of_two_like_rows_wins": {
        "stacking": "A held-out row's twin has the other class, which misleads the combiner."
    },
    "test_takes_attributes_with_very_many_labels": {
        "adaboost": "Each of its ten stumps singles out one label."
    },
}
