import numpy as np


def test_copies_are_kept_together_until_the_user_parts_them(user, tmp_path):
    random = np.random.default_rng(0)
    rows = [f"{random.normal():.4f},{random.normal():.4f},{'ny'[n % 2]}\n" for n in range(60)]
    (path := tmp_path / "padded.csv").write_text("a,b,ill\n" + "".join(rows * 3))
    user.open(path)
    assert "120 rows of padded are copies of others" in user.text()
    user.go("Classify")
    assert user.find("Group by").currentText() == "Copies of a row"
    user.choose("Group by", "No groups")
    assert user.state.table.families is None
    user.go("Preprocess")
    user.click("Keep them together")
    assert len(set(user.state.table.families)) == 60
