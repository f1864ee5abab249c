from fractions import Fraction

import numpy as np
import pytest

from egoview.video import Video, read_clips, thumbnails, write_clip
from tests.video.numbered import decode_thumbnail, draw_number, read_number, write_numbered


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_turned_and_mirrored_footage_is_upright_everywhere(tmp_path, degrees, mirrored):
    def as_stored(number, size):
        picture = draw_number(number, size[::-1] if degrees % 180 else size)
        return np.ascontiguousarray(np.rot90(picture[:, ::-1] if mirrored else picture, -degrees // 90))

    def tag(stream):
        stream.set_display_rotation(degrees, hflip=mirrored)

    write_numbered(tmp_path / "turned.mp4", frames=12, draw=as_stored, prepare=tag)
    with Video(tmp_path / "turned.mp4") as video:
        assert video.size == ((108, 192) if degrees % 180 else (192, 108))
        assert read_number(video.frame(5)) == 5
        (clip,) = read_clips(video)
        assert read_number(decode_thumbnail(thumbnails(clip)[1])) == 9
        write_clip(video, 0.2, 0.3, tmp_path / "part.mp4")
    with Video(tmp_path / "part.mp4") as part:
        assert (part.size, read_number(part.frame(0))) == (video.size, 6)


def test_wide_pixels_are_made_square(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    write_numbered(tmp_path / "wide.mp4", frames=2, size=(144, 108), prepare=widen)
    with Video(tmp_path / "wide.mp4") as video:
        assert video.frame(1).shape == (108, 192, 3)


def test_a_colour_matrix_that_the_scaler_lacks_still_gives_a_picture(tmp_path):
    write_numbered(tmp_path / "odd.mp4", frames=2, options={"x264-params": "colormatrix=bt2020c"})
    with Video(tmp_path / "odd.mp4") as video:
        assert video.sources[0].first_frame.colorspace == 10
        assert read_number(video.frame(1)) == 1


def test_a_change_of_shape_is_centred_and_not_stretched(tmp_path):
    write_numbered(tmp_path / "a.ts", frames=10)
    write_numbered(tmp_path / "b.ts", frames=10, first_number=10, late_start=12, size=(120, 120))
    (tmp_path / "both.ts").write_bytes((tmp_path / "a.ts").read_bytes() + (tmp_path / "b.ts").read_bytes())
    with Video(tmp_path / "both.ts") as video:
        picture = video.frame(15)
    assert read_number(picture[:, 42:150]) == 15
    assert not picture[:, :42].any()


@pytest.mark.parametrize(("transfer", "grey", "white"), [(16, 0.38, 0.58), (18, 0.38, 0.75)], ids=["PQ", "HLG"])
def test_hdr_keeps_its_contrast_and_colour(tmp_path, transfer, grey, white):
    """The signal levels are those of a grey card and of paper white in ITU-R BT.2408."""
    patches = np.round(255 * np.array([[0] * 3, [grey] * 3, [white] * 3, [0.5, 0.38, 0.38]])).astype(np.uint8)

    def draw(number, size):
        return np.tile(patches.repeat(size[0] // 4, axis=0), (size[1], 1, 1))

    def tag(stream):
        stream.codec_context.pix_fmt = "yuv420p10le"
        stream.codec_context.color_trc, stream.codec_context.color_primaries = transfer, 9

    write_numbered(tmp_path / "hdr.mp4", frames=2, draw=draw, prepare=tag)
    with Video(tmp_path / "hdr.mp4") as video:
        black, card, paper, red = video.frame(1)[50, 24::48].astype(int)
    assert black.max() < 5
    assert card == pytest.approx([105] * 3, abs=15)
    assert paper.min() > 210
    assert red[0] - red[1] > 1.5 * (patches[3, 0] - patches[3, 1])


def test_interlaced_footage_shows_no_comb(tmp_path):
    def comb(number, size):
        picture = np.full((size[1], size[0], 3), 30, np.uint8)
        picture[::2] = 220
        return picture

    write_numbered(tmp_path / "comb.ts", frames=6, size=(192, 128), draw=comb, options={"x264-params": "tff=1"})
    with Video(tmp_path / "comb.ts") as video:
        assert len(video) == 6
        assert np.abs(np.diff(video.frame(3).astype(int), axis=0)).max() < 20
