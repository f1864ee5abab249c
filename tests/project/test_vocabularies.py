from dataclasses import replace

import pytest

from egoview import Project
from egoview.errors import InputError


@pytest.fixture
def blank(tmp_path):
    with Project.create(tmp_path / "blank.egoview") as project:
        yield project


def scheme(project):
    return [replace(label, id="") for label in project.classes()], project.modifiers()


def definitions(project):
    return {label.name: label.definition for label in project.classes()}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_whole_scheme_comes_back_from_a_sheet(blank, tmp_path, suffix):
    with Project.create(tmp_path / "first.egoview") as first:
        for name in ("take", "=cut; finely", "007"):
            first.add_class(name)
        first.add_class("drop", kind="point")
        first.edit_class("take", key="t", colour="#102030", definition='Lift it,\nand say "up"')
        first.edit_class("drop", key="1")
        first.set_modifier("hand", ["left", "right"])
        first.set_modifier("object", ['5" nail', "cup; large"], labels=["take", "=cut; finely"])
        first.set_modifier("unused", labels=[])
        first.save_vocabulary(tmp_path / f"scheme{suffix}")
        blank.load_vocabulary(tmp_path / f"scheme{suffix}")
        assert scheme(blank) == scheme(first)


def test_an_edited_sheet_changes_the_scheme_in_one_step_and_deletes_nothing(blank, tmp_path):
    for name in ("take", "pour"):
        blank.add_class(name)
    before = scheme(blank)
    (tmp_path / "v.csv").write_text("label,key,definition\ntake,2,Lift it\nstir,,\n")
    blank.load_vocabulary(tmp_path / "v.csv")
    assert [(c.name, c.key, c.definition) for c in blank.classes()] == [
        ("take", "2", "Lift it"),
        ("pour", "", ""),
        ("stir", "3", ""),
    ]
    blank.undo()
    assert scheme(blank) == before


def test_a_text_file_has_a_label_on_each_line(blank, tmp_path):
    (tmp_path / "v.txt").write_bytes("\ufefftake\tPick it up\r\n\r\n cut, finely \r\ntake\r\n".encode())
    blank.load_vocabulary(tmp_path / "v.txt")
    assert list(definitions(blank).items()) == [("take", "Pick it up"), ("cut, finely", "")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("v.csv", "Our scheme;\n\nNo.;Behaviour;Description\n1;rühren;Round, slowly\n2;pour;\n"),
        ("v.csv", 'rühren,"Round, slowly"\npour\n'),
        ("v.txt", "Label\tDefinition\nrühren\tRound, slowly\npour\n"),
        ("v.tsv", "Behavior code\tBehavior type\tDescription\nrühren\tState event\tRound, slowly\npour\tPoint event\t"),
    ],
)
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_vocabulary_reads_as_people_save_it(blank, tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    blank.load_vocabulary(tmp_path / name)
    assert definitions(blank) == {"rühren": "Round, slowly", "pour": ""}


@pytest.mark.parametrize(
    ("text", "labels"),
    [("0 cut\n1 mix\n1 toss\n", ["cut", "mix", "toss"]), ("1\tlow\n2\thigh\n", ["1", "2"])],
)
def test_numbers_are_ids_only_in_a_mapping(blank, tmp_path, text, labels):
    (tmp_path / "mapping.txt").write_text(text)
    blank.load_vocabulary(tmp_path / "mapping.txt")
    assert list(definitions(blank)) == labels


def test_a_label_that_looks_like_one_of_the_scheme_is_that_one(blank, tmp_path):
    blank.add_class("sauté it")
    (tmp_path / "v.txt").write_text("saute\u0301\xa0it\tIn the pan", encoding="utf-8")
    blank.load_vocabulary(tmp_path / "v.txt")
    assert definitions(blank) == {"sauté it": "In the pan"}


def test_a_scheme_is_saved_only_as_a_sheet(blank, tmp_path):
    with pytest.raises(InputError, match=r"\.xlsx or \.csv"):
        blank.save_vocabulary(tmp_path / "scheme.pdf")


@pytest.mark.parametrize(
    ("name", "text", "definitions"),
    [
        ("a.csv", "Verhalten;Beschreibung\ncut up;knife\nmix;spoon", ("knife", "spoon")),
        ("a.csv", "Ethogram,\nBehaviour,Operational definition\ncut up,knife\nmix,spoon", ("knife", "spoon")),
        ("a.csv", "1,cut up,knife\n2,mix,spoon", ("knife", "spoon")),
        ("a.csv", "class_id,verb\n0,cut up\n1,mix", ("", "")),
        ("a.csv", "id,key,instances,category\n0,cut up,x,cook\n1,mix,y,cook", ("", "")),
        ("a.csv", "cut up,0\nmix,1", ("", "")),
        ("a.txt", "1. cut up\n2. mix", ("", "")),
        ("a.txt", "0 cut up\n1 mix", ("", "")),
        ("a.txt", "cut up\tby means of a knife\nmix\tspoon", ("by means of a knife", "spoon")),
    ],
)
def test_headings_and_numbers_do_not_become_labels(blank, tmp_path, name, text, definitions):
    (tmp_path / name).write_text(text)
    blank.load_vocabulary(tmp_path / name)
    assert [(own.name, own.definition) for own in blank.classes()] == [
        ("cut up", definitions[0]),
        ("mix", definitions[1]),
    ]
