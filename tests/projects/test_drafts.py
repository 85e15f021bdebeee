import subprocess
import sys

from fitbench.engine.cli.main import main
from fitbench.engine.core import drafts
from fitbench.engine.core.saving import write_text

SAVER = """
import pathlib, sys
from fitbench.engine.core import drafts, saving
drafts.user_state_path = lambda name: pathlib.Path(sys.argv[1])
with saving.atomic(sys.argv[2]) as draft:
    draft.write_text("half")
    print(flush=True)
    input()
"""


def test_the_next_start_removes_a_killed_saves_draft_but_not_a_live_one(tmp_path, monkeypatch):
    state, target = tmp_path / "state", tmp_path / "work" / "report.txt"
    monkeypatch.setattr(drafts, "user_state_path", lambda name: state)
    target.parent.mkdir()
    write_text(target, "old")
    command = [sys.executable, "-c", SAVER, state, target]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as saver:
        saver.stdout.readline()
        main(["describe", "iris"])
        assert len([*target.parent.glob(".saving-*/report.txt")]) == 1
        saver.kill()
    main(["describe", "iris"])
    assert [*target.parent.iterdir()] == [target] and target.read_text() == "old"
    assert not [*state.iterdir()]


def test_saving_needs_no_private_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(drafts, "user_state_path", lambda name: tmp_path / "file" / "state")
    write_text(tmp_path / "report.txt", "whole")
    assert (tmp_path / "report.txt").read_text() == "whole"
