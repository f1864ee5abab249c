from dataclasses import replace

import numpy as np
import pytest
import torch

from egoview.errors import InputError
from egoview.learn import encoder_ready, make_model
from egoview.options import Options
from egoview.progress import ignore_tick
from tests.learn.footage import acted, cut

transformers = pytest.importorskip("transformers")
OPTIONS = Options(encoder="dinov2", schedule=0.02)


@pytest.fixture
def folder(tmp_path):
    """The real architecture, tiny and untrained."""
    torch.manual_seed(0)
    config = transformers.Dinov2Config(hidden_size=16, num_hidden_layers=1, num_attention_heads=1, image_size=56)
    transformers.Dinov2Model(config).save_pretrained(tmp_path / "encoder")
    return tmp_path / "encoder"


@pytest.mark.parametrize("streams", ["both", "frame"])
def test_an_encoder_from_a_folder_feeds_the_pyramid(folder, tmp_path, streams):
    options = replace(OPTIONS, streams=streams)
    model, loaded = make_model(options, "cpu", folder), make_model(options, "cpu", folder)
    clip = replace(acted([0, 1], size=model.picture_size)[0], content=(0.75, 1.0))
    assert encoder_ready(folder)
    model.fit_frames([clip], ignore_tick)
    codes = model.encode_frames(clip)
    model.fit_sequences([codes], ignore_tick)
    assert codes[:, : model.width].std() > 0.5
    assert np.isfinite(model.embed([codes], ignore_tick)).all()
    model.save(tmp_path)
    loaded.load(tmp_path)
    np.testing.assert_array_equal(loaded.encode_frames(clip), codes)


@pytest.mark.parametrize("name", ["model.safetensors", "config.json"])
@pytest.mark.parametrize("content", [None, b"rubbish"])
def test_a_folder_with_a_missing_or_damaged_file_is_named(folder, name, content):
    (folder / name).unlink()
    if content:
        (folder / name).write_bytes(content)
    model = make_model(OPTIONS, "cpu", folder)
    assert encoder_ready(folder) == bool(content)
    with pytest.raises(InputError, match=folder.name):
        model.fit_frames([acted([0], size=model.picture_size)[0]], ignore_tick)


@pytest.mark.skipif(not encoder_ready(), reason="facebook/dinov2-small has not been downloaded")
def test_the_real_encoder_tells_poses_apart():
    model = make_model(replace(OPTIONS, streams="frame"), "cpu")
    clip, _ = acted([0, 2], size=model.picture_size)
    sample = cut(clip, 48, 72)
    model.fit_frames([sample], ignore_tick)
    codes = model.encode_frames(sample).astype(float)
    first, last = (model.encode_frames(cut(clip, start, start + 3))[0] for start in (0, 117))
    nearest = [np.linalg.norm(codes - row, axis=1).argmin() for row in (first, last)]
    assert nearest[0] < 4 <= nearest[1]
