TWO_CLASSES = "It refuses more than two classes."

NOT_FOR = {
    "test_learns_from_numbers_and_labels": {"one-class": TWO_CLASSES},
    "test_learns_despite_missing_values_and_useless_columns": {"one-class": TWO_CLASSES},
    "test_the_only_class_is_always_predicted": {
        "one-class": "One class is all that it needs to flag the rows of another."
    },
    "test_the_heavier_of_two_like_rows_wins": {
        "one-class": "The rare class's rows and weights teach it nothing."
    },
    "test_units_change_nothing": {
        "naive-bayes": "As in Weka, a density below 1e-75 counts as 1e-75."
    },
}
