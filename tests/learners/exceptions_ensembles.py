NOT_FOR = {
    "test_the_heavier_of_two_like_rows_wins": {
        "stacking": "A held-out row's twin has the other class, so the members mislead the combiner."
    }
}
