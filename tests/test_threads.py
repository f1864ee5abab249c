import threading

import pytest

from egoview.threads import side_by_side


def test_results_keep_their_order_and_progress_is_weighed_by_size():
    second_done, fractions = threading.Event(), []

    def first(report):
        assert second_done.wait(10)
        return "first"

    def second(report):
        report(1)
        second_done.set()
        return "second"

    assert list(side_by_side([first, second], 2, fractions.append, sizes=[1, 3])) == ["first", "second"]
    assert fractions[-1] == 0.75


@pytest.mark.parametrize("fails", [False, True])
def test_a_failure_or_closing_stops_the_other_jobs(fails):
    def endless(report):
        while True:
            report(0.5)

    before = threading.active_count()
    results = side_by_side([lambda _: 1 / (not fails), endless, endless], 2, lambda _: None)
    if fails:
        with pytest.raises(ZeroDivisionError):
            next(results)
    else:
        assert next(results) == 1
        results.close()
    assert threading.active_count() == before
