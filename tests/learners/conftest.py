"""Skips the conformance tests that a learner is excused from, with the reason."""

from pathlib import Path
from runpy import run_path

import pytest

EXCUSED = [run_path(path)["NOT_FOR"] for path in Path(__file__).parent.glob("exceptions_*.py")]


@pytest.fixture(autouse=True)
def excuse(request):
    learner = getattr(request.node, "callspec", None) and request.node.callspec.params.get(
        "learner"
    )
    for excused in EXCUSED if learner else ():
        if reason := excused.get(request.node.originalname, {}).get(learner.kind):
            pytest.skip(reason)
