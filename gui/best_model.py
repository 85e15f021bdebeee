"""“Find the best model”: Auto, in one click."""

from fitbench.gui.state import State

TITLE = "Find the best model"
HELP = (
    "Try several kinds of learner, blend the best of them, and test the blend on rows that it "
    "has not seen. Your filters, groups and costs are kept."
)


def find_best_model(state: State) -> None:
    """Put Auto in the recipe, start it, and show where its result will appear."""
    state.edit_recipe(**dict(state.recipe.automatic()))
    state.show_page("Classify")
    state.start()
