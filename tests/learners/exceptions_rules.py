"""Conformance tests that are wrong for the rule learners and the stump."""

ONE_TEST = "One test cannot tell three classes apart."

NOT_FOR = {
    "test_learns_from_numbers_and_labels": {"stump": ONE_TEST},
    "test_learns_despite_missing_values_and_useless_columns": {"stump": ONE_TEST},
    "test_takes_attributes_with_very_many_labels": {
        "stump": "One test singles out one label.",
        "one-rule": "As in Weka, a name for each row gets every training row right, and wins.",
        "ripper": "A rule for five rows saves too few bits, so RIPPER keeps few of them.",
    },
    "test_units_change_nothing": {"ripper": "As in Weka, a row's digits seed its random deals."},
}
