"""Labels find their own video among several that have one file name."""

import pytest

from egoview import Project
from egoview.errors import EgoviewError, FormatError
from egoview.formats import FORMATS
from egoview.project.comparing_files import compare
from egoview.project.scoring import score_project
from tests.video.numbered import write_numbered

PEOPLE = ["P01", "P02", "P03", "P04"]
WITH_FINGERPRINTS = [name for name in FORMATS if name not in ("srt", "bins")]


@pytest.fixture(scope="module")
def cards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cards")
    files = {person: folder / person / "DCIM/100GOPRO/GH010001.MP4" for person in PEOPLE}
    for number, file in enumerate(files.values()):
        file.parent.mkdir(parents=True)
        write_numbered(file, 30, 10, first_number=100 * number)
    return files


@pytest.fixture
def make(cards, tmp_path):
    """Makes a project of these people's cards. With `labelled`, each video is labelled with its person."""
    projects = []

    def make(*people, labelled=False):
        projects.append(project := Project.create(tmp_path / f"{len(projects)}.egoview"))
        for person in people:
            project.add_videos(cards[person])
        for video in project.snapshot.videos if labelled else ():
            project.set_label(video.name, 0, 3, video.files[0].parts[-4])
        return project

    yield make
    for project in projects:
        project.close()


def landed(project):
    return sorted((project.snapshot.video(s.video).files[0].parts[-4], s.label) for s in project.labels())


def exported(project, folder, format):
    written = project.export(folder / ("out" if FORMATS[format].per_video else f"out{FORMATS[format].suffix}"), format)
    return folder / "out" if FORMATS[format].per_video else written[0]


@pytest.mark.parametrize("format", WITH_FINGERPRINTS)
@pytest.mark.parametrize("people", [PEOPLE[::-1], ["P04"]], ids=["reversed", "one"])
def test_each_card_gets_its_own_labels(make, tmp_path, format, people):
    target = make(*people)
    target.import_labels(exported(make(*PEOPLE, labelled=True), tmp_path, format))
    assert landed(target) == [(person, person) for person in sorted(people)]
    assert not any(segment.attributes for segment in target.labels())


@pytest.mark.parametrize("format", WITH_FINGERPRINTS)
def test_labels_of_other_footage_need_the_users_word(make, tmp_path, format):
    path = make("P03", labelled=True).export(tmp_path / f"GH010001{FORMATS[format].suffix}", format)[0]
    target = make("P04")
    with pytest.raises(FormatError, match=r"other footage.*--video"):
        target.import_labels(path)
    assert "other footage" in target.import_labels(path, video="GH010001.MP4").problems[0]
    assert landed(target) == [("P04", "P03")]


def test_labels_follow_footage_that_was_replaced_by_a_converted_copy(make, tmp_path):
    project = make("P01", "P02", labelled=True)
    [path] = project.export(tmp_path / "labels.csv")
    before = [(segment.video, segment.label) for segment in project.labels()]
    write_numbered(tmp_path / "small.mp4", 30, 10, size=(96, 54))
    project.replace_footage(before[0][0], tmp_path / "small.mp4")
    plan = project.plan_import(path)
    assert ([(segment.video, segment.label) for segment in plan.segments], plan.problems) == (before, ())


def test_a_namesake_whose_footage_is_away_still_counts(cards, tmp_path):
    (tmp_path / "P05").mkdir()
    write_numbered(away := tmp_path / "P05/GH010001.MP4", 20, 10)
    (tmp_path / "old.csv").write_text("video,start,end,label\nGH010001.MP4,0,1,a\n")
    with Project.create(tmp_path / "work.egoview") as project:
        project.add_videos([cards["P01"], away], scan=False)
        away.unlink()
        with pytest.raises(FormatError, match="could be"):
            project.plan_import(tmp_path / "old.csv")


def test_coders_are_compared_on_the_same_footage(make, tmp_path):
    first, second, fourth = make(*PEOPLE, labelled=True), make(*PEOPLE[::-1], labelled=True), make("P04", labelled=True)
    files = [project.export(tmp_path / f"{project.path.stem}.csv")[0] for project in (first, second, fourth)]
    for pair in ((first.path, second.path), (files[0], second.path), (first.path, files[1]), files[:2]):
        agreement = compare(*pair)
        assert (agreement.agreement, len(agreement.videos)) == (1, 4)
    for pair in ((first.path, fourth.path), (fourth.path, files[0]), (files[0], files[2])):
        agreement = compare(*pair)
        assert (agreement.agreement, len(agreement.videos), len(agreement.left_out)) == (1, 1, 3)
    with pytest.raises(EgoviewError, match="other footage"):
        compare(make("P03", labelled=True).path, fourth.path)


def test_coders_files_with_other_folders_are_not_compared(tmp_path):
    for person in ("P03", "P04"):
        (tmp_path / f"{person}.csv").write_text(f"video,start,end,label\n{person}/GH010001.MP4,0,1,a\n")
    with pytest.raises(EgoviewError, match="no video in common"):
        compare(tmp_path / "P03.csv", tmp_path / "P04.csv")


def test_another_persons_truth_is_refused(make, tmp_path):
    [path] = make("P03", labelled=True).export(tmp_path / "truth/GH010001.csv")
    project = make("P04", labelled=True)
    with pytest.raises(FormatError, match="other footage"):
        score_project(project, path.parent)
    path.write_text("video,start,end,label\nP03/GH010001.MP4,0,3,a\n")
    with pytest.raises(FormatError, match="another folder"):
        score_project(project, path.parent)
