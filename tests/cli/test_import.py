import pytest

from egoview import Project
from egoview.cli import main


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["import", *map(str, arguments)])
    return stop.value.code


def test_a_mapping_is_given_saved_and_used_again_and_work_is_replaced_only_on_request(sample, tmp_path, capsys):
    path, sheet, mapping = tmp_path / "p.egoview", tmp_path / "sheet.csv", tmp_path / "mapping.json"
    with Project.create(path) as project:
        project.add_videos(sample[0])
    sheet.write_text("a,b,who,what\n1000,2000,P1,take\n")
    assert "--map label=" in f"{run(path, sheet)}{capsys.readouterr().err}"
    assert run(path, sheet, "--map", "label=what", "--map", "unit=milliseconds", "--save-mapping", mapping) == 0
    sheet.write_text("a,b,who,what\n1000,3000,P1,pour\n")
    assert "--replace" in f"{run(path, sheet, '--mapping', mapping)}{capsys.readouterr().err}"
    assert run(path, sheet, "--mapping", mapping, "--coder", "Ben", "--video-start", "1") == 0
    assert run(path, sheet, "--mapping", mapping, "--replace") == 0
    with Project.open(path) as project:
        codings = [[(s.start, s.end, s.label) for s in project.labels(track=track)] for track in project.tracks]
    assert codings == [[(1, 3, "pour")], [(0, 2, "pour")]]
