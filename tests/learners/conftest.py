"""Skips the conformance tests that a learner is excused from, with the reason."""

import pytest

TWO_CLASSES = "It refuses more than two classes."
COUNTS = "It refuses all but counts; test_bayes.py tries it on those."
ONE_TEST = "One test cannot tell three classes apart."

EXCUSED = {
    "test_learns_from_numbers_and_labels": {
        "one-class": TWO_CLASSES,
        "multinomial-bayes": COUNTS,
        "stump": ONE_TEST,
    },
    "test_learns_despite_missing_values_and_useless_columns": {
        "one-class": TWO_CLASSES,
        "multinomial-bayes": COUNTS,
        "stump": ONE_TEST,
    },
    "test_learns_from_labels_alone": {"multinomial-bayes": COUNTS},
    "test_learns_from_dates": {"multinomial-bayes": COUNTS},
    "test_a_class_that_the_fold_lacks_keeps_its_place": {"multinomial-bayes": COUNTS},
    "test_takes_attributes_with_very_many_labels": {
        "multinomial-bayes": COUNTS,
        "adaboost": "Each of its ten stumps singles out one label.",
        "stump": "One test singles out one label.",
        "one-rule": "As in Weka, a name for each row gets every training row right, and wins.",
        "ripper": "A rule for five rows saves too few bits, so RIPPER keeps few of them.",
    },
    "test_the_only_class_is_always_predicted": {
        "one-class": "One class is all that it needs to flag the rows of another."
    },
    "test_the_heavier_of_two_like_rows_wins": {
        "one-class": "The rare class's rows and weights teach it nothing.",
        "stacking": "A held-out row's twin has the other class, which misleads the combiner.",
    },
    "test_units_change_nothing": {
        "multinomial-bayes": COUNTS,
        "ripper": "As in Weka, a row's digits seed its random deals.",
    },
}


@pytest.fixture(autouse=True)
def excuse(request):
    reasons = EXCUSED.get(request.node.originalname)
    if reasons and request.node.callspec.params["learner"].kind in reasons:
        pytest.skip(reasons[request.node.callspec.params["learner"].kind])
