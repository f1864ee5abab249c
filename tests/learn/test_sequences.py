import numpy as np
import pytest
import torch

from egoview.learn.balance import weigh_streams
from egoview.learn.matches import find_matches
from egoview.learn.runs import Runs, sample_runs, unit_rows
from egoview.learn.training import seeded


def bouts(kinds, length, generator):
    """Rows that stay near one random point for each kind."""
    points = torch.randn(int(kinds.max()) + 1, 32, generator=generator)
    return points[kinds.repeat_interleave(length)] + 0.2 * torch.randn(len(kinds) * length, 32, generator=generator)


def test_matches_come_from_other_bouts_of_the_same_kind():
    matches = find_matches(unit_rows(bouts(torch.arange(12) % 3, 200, seeded(0))))
    own, found = torch.arange(2400)[:, None] // 200, matches // 200
    assert (found % 3 == own % 3).all()
    assert (found != own).all()


@pytest.mark.parametrize(("looks", "least", "most"), [(torch.arange(24) % 4, 0.9, 1), (torch.arange(24), 0, 0.3)])
def test_appearance_counts_as_far_as_it_goes_with_motion(looks, least, most):
    generator = seeded(0)
    rows = torch.stack([bouts(looks, 100, generator), bouts(torch.arange(24) % 4, 100, generator)], dim=1)
    appearance, motion = weigh_streams(Runs.of([rows]))
    assert least <= appearance <= most
    assert motion == 1


def test_appearance_counts_in_full_where_nothing_moves():
    looks = bouts(torch.arange(4), 50, seeded(0))
    assert weigh_streams(Runs.of([torch.stack([looks, torch.zeros_like(looks)], dim=1)])).tolist() == [1, 1]


def test_smoothing_stops_at_the_end_of_a_run_and_on_a_clock_at_an_edge():
    low, high = torch.zeros(20, 1), torch.ones(20, 1)
    step, joined = torch.cat([low, high]), Runs.of([torch.cat([low, high])])
    torch.testing.assert_close(Runs.of([low, high]).smoothed(2).rows, step)
    torch.testing.assert_close(joined.smoothed(2, joined.clock()).rows, step)
    assert joined.smoothed(2).rows[19] > 0.3


@pytest.mark.parametrize("lengths", [[100_000], [20] * 5000, [50_000, 3, 50_000], [1] * 3000 + [9000]])
def test_the_sample_is_bounded_and_spread_over_the_footage(lengths):
    stretches = np.split(np.arange(sum(lengths)), np.cumsum(lengths)[:-1])
    rows = np.concatenate(sample_runs(stretches, 100, 2000))
    assert 1400 < len(rows) <= 2000
    assert len(set(rows)) == len(rows)
    assert rows.min() < 0.05 * sum(lengths) < 0.95 * sum(lengths) < rows.max()
