from tests.gui.dialogs.test_exchange import export


def test_features_are_offered_and_written_for_mstcn_alone(user, tmp_path):
    user.given((1, 2, "take"))
    export(user, tmp_path / "table.csv", features=True)
    assert (tmp_path / "table.csv").is_file()
    user.press("Ctrl+E")
    dialog = user.dialog
    assert not dialog.features.isVisible()
    dialog.format.setCurrentIndex(dialog.format.findData("mstcn"))
    dialog.place.setText(str(tmp_path / "set"))
    dialog.features.setFocus()
    user.press("Space")
    user.click(dialog.ok)
    user.wait(lambda: not dialog.working and (tmp_path / "set").exists())
    assert len(list((tmp_path / "set/features").iterdir())) == 2
