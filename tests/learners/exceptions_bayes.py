TWO_CLASSES = {"one-class": "It refuses more than two classes."}
COUNTS = {"multinomial-bayes": "It refuses all but counts; test_bayes.py tries it on those."}

NOT_FOR = {
    "test_learns_from_numbers_and_labels": TWO_CLASSES | COUNTS,
    "test_learns_despite_missing_values_and_useless_columns": TWO_CLASSES | COUNTS,
    "test_learns_from_labels_alone": COUNTS,
    "test_learns_from_dates": COUNTS,
    "test_a_class_that_the_fold_lacks_keeps_its_place": COUNTS,
    "test_takes_attributes_with_very_many_labels": COUNTS,
    "test_the_only_class_is_always_predicted": {
        "one-class": "One class is all that it needs to flag the rows of another."
    },
    "test_the_heavier_of_two_like_rows_wins": {
        "one-class": "The rare class's rows and weights teach it nothing."
    },
    "test_units_change_nothing": {
        "naive-bayes": "As in Weka, a density below 1e-75 counts as 1e-75.",
        **COUNTS,
    },
}
