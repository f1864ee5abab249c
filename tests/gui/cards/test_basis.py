import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def test_choosing_places_redraws_the_clusters_and_keeps_the_model(user):
    user.press("Ctrl+1")
    basis, before = user.space.steps.explore.slider.basis, user.session.analysis
    basis.showPopup()
    for key in (Qt.Key.Key_End, Qt.Key.Key_Return):
        QTest.keyClick(basis.view(), key)
    user.wait(lambda: user.session.analysis.cluster_by == "place" and not user.space.analyser.running)
    after = user.session.analysis
    assert (basis.currentText(), after.model) == ("By place", before.model)
    assert not np.array_equal(after.map, before.map)
    assert np.array_equal(user.session.clusters.numbers, after.cluster_numbers(user.session.clusters.count))
