"""Folders of pictures with each one's number drawn into it."""

from datetime import datetime, timedelta

from PIL import ExifTags, Image

from tests.video.numbered import draw_number

MORNING = datetime(2024, 3, 9, 8, 0, 0)


def write_pictures(folder, names, first_number=0, taken=None, sideways=False):
    """`taken` gives each picture's EXIF time, in seconds from MORNING. A `sideways` one is turned upright by EXIF."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(names):
        image, exif = Image.fromarray(draw_number(first_number + number)), Image.Exif()
        if taken is not None:
            time = MORNING + timedelta(seconds=taken[number])
            exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{time:%Y:%m:%d %H:%M:%S}"
        if sideways:
            image, exif[ExifTags.Base.Orientation] = image.transpose(Image.Transpose.ROTATE_90), 6
        image.save(folder / name, exif=exif)
    return folder


def numbered_names(count, pattern="frame_{}.jpg"):
    return [pattern.format(number + 1) for number in range(count)]


def dated_names(seconds, pattern="B{number:05}_21I6X0_{time:%Y%m%d_%H%M%S}E.JPG"):
    return [pattern.format(number=n, time=MORNING + timedelta(seconds=own)) for n, own in enumerate(seconds)]
