"""The migration of a project from format version 1 to 2.

It works on the JSON alone, and spells out what version 1 meant, so later changes to the engine
cannot alter it. Version 1 kept no models, so all but plain trees are fitted again to predict.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from fitbench.engine.project.archive import Index, LoadArray
from fitbench.engine.project.encoding import FAULTS

Json = dict[str, Any]

_TAGS = {
    "Table": "table",
    "Attribute": "attribute",
    "Reading": "reading",
    "Result": "run",
    "Predictions": "predictions",
    "Description": "description",
    "Tree": "tree",
    "Growth": "tree-trace",
    "Grid": "table-block",
    "Atlas": "hba-atlas",
    "Rules": "hba-policy",
    "Covering": "hba-covering",
    "Trial": "hba-trial",
    "Candidates": "hba-candidates",
    "Spheres": "spheres",
    "Thresholds": "hba-thresholds",
    "Regions": "regions",
    "Axis": "axis",
    "Tuning": "tuning",
    "Selection": "selection",
    "Step": "selection-step",
    "FittingGraph": "fitting-points",
    "Graph": "error-graph",
    "Luck": "permutation-scores",
    "Rebalanced": "rebalanced",
    "Feedback": "asmo-feedback",
}
_LEARNING = "fill", "normalise", "standardise", "discretise", "top"  # these filters ran last
_MEASURE_IDS = {
    "Accuracy (%)": "accuracy",
    "ROC area": "roc_area",
    "PRC area": "prc_area",
    "F-measure": "f_measure",
    "G-mean": "g_mean",
    "Total cost (TC)": "total_cost",
}
# Settings that were stored but ignored, unless the pruning or the kernel was one of these.
_TREE_SETTINGS = {
    "post": ("confidence", "subtree_raising"),
    "pre": ("min_split", "max_depth", "min_gain", "p_value"),
    "reduced-error": ("held_out",),
    "pessimistic": ("omega",),
    "cost-complexity": ("alpha", "max_nodes"),
}
_IGNORED_BY_KERNEL = {"linear": ("gamma", "degree"), "rbf": ("degree",), "polynomial": ()}
# What could be tuned, as long as it was not ignored. Any other key meant the first.
_TUNABLE = {
    "tree": (
        *("max_nodes", "confidence", "min_split", "max_depth", "min_gain", "p_value"),
        *("held_out", "omega", "alpha", "min_leaf"),
    ),
    "svm": ("c", "gamma", "degree"),
    "ann": ("hidden_units", "penalty", "passes"),
    "logistic": ("c",),
    "naive-bayes": ("smoothing",),
    "knn": ("k",),
    "forest": ("max_depth", "trees", "tried", "rows_per_tree"),
    "majority": (),
}


def migrate_version_1(index: Index, load_array: LoadArray) -> None:
    """Change the index in place. A part that cannot be migrated is left, to be found unreadable."""
    project = _Project(index["objects"], load_array)
    changes = {
        "Result": project.migrate_run,
        "Description": project.migrate_description,
        "Growth": _migrate_trace,
        "Luck": _migrate_permutation_scores,
    }
    for entry in list(index["objects"]):
        with suppress(*FAULTS):
            if entry["type"] in changes:
                changes[entry["type"]](entry["fields"])
            entry["type"] = _TAGS[entry["type"]]
    with suppress(*FAULTS):
        _migrate_recipe(index["recipe"]["recipe"])


class _Project:
    def __init__(self, objects: list[Json], load_array: LoadArray) -> None:
        self._objects, self._load_array = objects, load_array

    def migrate_description(self, fields: Json) -> None:
        summary, tree = fields.pop("summary"), fields.pop("tree")
        fields["blocks"] = [tree or self._new("text", text=summary)]

    def migrate_run(self, fields: Json) -> None:
        recipe = fields["recipe"]["recipe"]
        fields["positive"] = self._positive(fields["table"], recipe)
        fields["model"] = self._model(fields["description"], recipe)
        _migrate_recipe(recipe)
        studies = fields["studies"]["dict"]
        fields["studies"] = {"dict": dict(self._study(*each) for each in studies.items())}

    def _model(self, description: Json, recipe: Json) -> Json | None:
        """A tree that sees the prepared rows and decides alone is its own model."""
        (block,) = self._fields(description)["blocks"]
        is_filtered = any(each["kind"] in _LEARNING for each in recipe["preparation"]["filters"])
        is_tree = self._objects[block["object"]]["type"] == "tree"
        if is_tree and not is_filtered and not _decides_by_cost(recipe):
            return self._new("tree-model", tree=block)
        return None

    def _study(self, key: str, findings: Json) -> tuple[str, Json]:
        match key:
            case "learning":
                return "learning-curve", self._new("learning-points", graph=findings)
            case "luck":
                return "shuffled-labels", findings
            case "pruning" | "hba table":
                return key.replace(" ", "-"), self._new("table-findings", grid=findings)
        return key.replace("fitting ", "fitting-graph "), findings

    def _positive(self, reference: Json, recipe: Json) -> int:
        """By version 1's rule, which took a label “1” whatever stood beside it."""
        table, preparation = self._fields(reference), recipe["preparation"]
        labels = self._fields(table["attributes"][table["class_index"]])["labels"]
        chosen, folded = preparation["positive"], [label.casefold() for label in labels]
        if chosen is not None:
            return labels.index(chosen) if chosen in labels else folded.index(chosen.casefold())
        # Naming it keeps the recipe's meaning; but a sampler would then raise it, rare or not.
        can_name = _decides_by_cost(recipe) or not recipe["sampler"]
        if can_name and "1" in labels and not {"0", "-1"} & set(labels):
            preparation["positive"] = "1"
        for word in "1", "yes", "true", "positive":
            if word in folded:
                return folded.index(word)
        classes = self._load_array(table["values"]["array"])[:, table["class_index"]]
        weights, known = self._load_array(table["weights"]["array"]), ~np.isnan(classes)
        totals = np.bincount(classes[known].astype(int), weights[known], len(labels))
        return len(totals) - 1 - int(np.where(totals > 0, totals, np.inf)[::-1].argmin())

    def _fields(self, reference: Json) -> Json:
        return self._objects[reference["object"]]["fields"]

    def _new(self, tag: str, **fields: Any) -> Json:
        self._objects.append({"type": tag, "fields": fields})
        return {"object": len(self._objects) - 1}


def _decides_by_cost(recipe: Json) -> bool:
    return bool(recipe["hba"] or (recipe["costs"] or {}).get("aware"))


def _migrate_trace(fields: Json) -> None:
    fields["offers_of"] = fields.pop("contest_of")


def _migrate_permutation_scores(fields: Json) -> None:
    by_title = fields["scores"]["dict"]
    fields["scores"] = {"dict": {_MEASURE_IDS[title]: each for title, each in by_title.items()}}


def _migrate_recipe(recipe: Json) -> None:
    """Make the recipe say what was really done."""
    recipe["preparation"]["finds_leaks"] = False  # its source table holds the roles that it had
    filters = recipe["preparation"]["filters"]
    filters.sort(key=lambda each: each["kind"] in _LEARNING)
    learner, choosing = recipe["learner"], recipe["choosing"]
    _drop_ignored_settings(learner)
    tunable = _TUNABLE[learner["kind"]]
    if choosing["tuned"] not in tunable or choosing["tuned"] not in learner:
        choosing["tuned"] = None
    if choosing["tune"] != "off":  # it went by the error or the cost, even for a rare class
        recipe["measure"] = "total_cost" if recipe["costs"] else "accuracy"
    is_tuned_by_size = choosing["tune"] != "off" and choosing["tuned"] in (None, "max_nodes")
    if learner["kind"] == "tree" and is_tuned_by_size:
        learner.update(pruning="cost-complexity", min_leaf=1, cut_penalty=False, collapse=False)
        learner.pop("alpha", None)
        _drop_ignored_settings(learner)


def _drop_ignored_settings(learner: Json) -> None:
    ignored: list[str] = []
    if learner["kind"] == "svm":
        ignored += _IGNORED_BY_KERNEL[learner["kernel"]]
    elif learner["kind"] == "tree":
        for pruning, keys in _TREE_SETTINGS.items():
            if pruning != learner["pruning"]:
                ignored += keys
        if learner["pruning"] == "cost-complexity" and learner.get("max_nodes"):
            ignored.append("alpha")
        if learner["criterion"] == "gini":
            ignored.append("cut_penalty")
    for key in ignored:
        learner.pop(key, None)
