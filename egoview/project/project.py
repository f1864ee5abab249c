"""The one engine behind the window, the command line and the Python API."""

import shutil
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from egoview.errors import VideoError
from egoview.files import StrPath
from egoview.options import Options
from egoview.project.analysis.result import Analysis
from egoview.project.analysis.runner import AnalysisRunner
from egoview.project.clustering import ClusterQueries
from egoview.project.coding import Coding
from egoview.project.edits import Edits
from egoview.project.exchange.importing import LabelImport
from egoview.project.exchange.label_files import LabelFiles
from egoview.project.exchange.models import SavedModels
from egoview.project.exchange.vocabularies import Vocabularies
from egoview.project.footage.adding import Added, VideoAdder
from egoview.project.footage.library import Footage
from egoview.project.footage.places import find_project
from egoview.project.footage.registry import note_place
from egoview.project.history import History
from egoview.project.location import ProjectLocation
from egoview.project.privacy import Privacy
from egoview.project.results import Results
from egoview.project.schemes import Schemes
from egoview.project.second_codings import SecondCodings
from egoview.project.snapshot import Snapshot
from egoview.project.storage.folder import ProjectFolder, create_folder, is_project
from egoview.project.suggestions.suggester import Suggester
from egoview.project.suggestions.values import ValueSuggester

P = ParamSpec("P")
R = TypeVar("R")


def _via(part: str, method: Callable[Concatenate[Any, P], R]) -> Callable[Concatenate["Project", P], R]:
    """A method of `Project` that passes the call on to one of its parts, with that method's signature and docstring."""

    @wraps(method)
    def forward(project: "Project", /, *args: P.args, **kwargs: P.kwargs) -> R:
        return method(getattr(project, part), *args, **kwargs)

    return forward


class Project:
    """Videos, their analysis and their labels. Every edit is on disk when its call returns.

    Make one with `create` or `open`, and close it, or use it in a `with` block. Any thread may call any method.
    This class is a facade: each rule lives in one of the parts that it holds.
    """

    def __init__(self, path: StrPath, *, read_only: bool = False) -> None:
        self._folder = ProjectFolder(path, read_only)
        try:
            history = self._history = History(self._folder)
            footage = self._footage = Footage(history)
            runner = self._runner = AnalysisRunner(history, footage)
        except BaseException:
            self._folder.close()
            raise
        self._adder = VideoAdder(history, footage)
        self._schemes = Schemes(history)
        self._vocabularies = Vocabularies(history)
        self._edits = Edits(history, footage)
        self._clusters = ClusterQueries(history, runner, self._edits)
        self._suggester = Suggester(history, footage, runner)
        self._values = ValueSuggester(history, runner)
        self._coding = Coding(history, self._suggester, self._edits)
        self._results = Results(history, runner, self._suggester, self._coding)
        self._second = SecondCodings(history, self._schemes, self._edits, self._coding)
        self._models = SavedModels(history, footage, runner, self._suggester)
        self._location = ProjectLocation(history, runner, self._models)
        self._privacy = Privacy(history, footage, runner, self._location)
        self._files = LabelFiles(history, footage, runner, self._clusters, self._coding)
        self._importer = LabelImport(history, footage, self._coding)

    @classmethod
    def create(cls, path: StrPath) -> Self:
        """Make a project in the folder `path`, and open it."""
        create_folder(path)
        return cls(path)

    @classmethod
    def open(cls, path: StrPath, *, read_only: bool = False) -> Self:
        """Open a project. One process may write to it at a time, while any number read.

        A project in a place that cannot be written to opens with `read_only` set.
        """
        return cls(path, read_only=read_only)

    @classmethod
    def open_or_create(cls, path: StrPath) -> Self:
        return cls.open(path) if is_project(path) else cls.create(path)

    @classmethod
    def for_footage(
        cls,
        paths: StrPath | Iterable[StrPath],
        *,
        into: StrPath | None = None,
        new: bool = False,
        also: Iterable[StrPath] = (),
    ) -> tuple[Self, Added]:
        """The project that was made from these files or folders, or else a new one in the user's data folder.

        Footage is known by its content, so work comes back wherever a card is mounted. Where it spans several
        projects or only overlaps one, ChoiceNeeded is raised: then name the project to add it `into`, or ask for a
        `new` one. What those projects exclude or took out stays out. `also` lists further projects to consider.
        """
        found = find_project(paths, into, new, also)
        project = cls.open_or_create(found.place)
        try:
            added = project._adder.add_opened(found)
            if found.fresh and not added.videos:
                raise VideoError(" ".join(added.problems))
        except BaseException:
            project.close()
            if found.fresh:
                shutil.rmtree(found.place, ignore_errors=True)
            raise
        return project, added

    def close(self) -> None:
        with self._runner.stopped():
            self._history.close()
        self._suggester.forget()
        if not self.read_only:
            note_place(self.path, only_again=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        return self._folder.path

    @property
    def name(self) -> str:
        return self._location.name

    @property
    def read_only(self) -> bool:
        return self._folder.read_only

    @property
    def coder(self) -> str:
        """The name stamped on edits."""
        return self._history.coder

    @coder.setter
    def coder(self, name: str) -> None:
        self._history.coder = name

    @property
    def snapshot(self) -> Snapshot:
        """All that the user has done, as one immutable value."""
        return self._history.snapshot

    @property
    def videos(self) -> list[str]:
        return [video.name for video in self.snapshot.videos]

    @property
    def removed_videos(self) -> list[str]:
        """Those that were removed, and that the backups may hold until they are purged."""
        return list(self._footage.removed())

    @property
    def tracks(self) -> list[str]:
        return [track.name for track in self.snapshot.tracks]

    @property
    def undo_title(self) -> str | None:
        return self._history.titles[0]

    @property
    def redo_title(self) -> str | None:
        return self._history.titles[1]

    @property
    def analysis(self) -> Analysis | None:
        """The latest result; None before the first analysis, or when the cache is gone."""
        return self._runner.analysis

    @property
    def options(self) -> Options:
        """Those of the last analysis that was started."""
        return self._runner.options

    @property
    def needs_analysis(self) -> bool:
        return self._runner.has_work()

    @property
    def unanalysed(self) -> list[str]:
        return self._runner.unanalysed()

    @property
    def has_applied_model(self) -> bool:
        return self._runner.has_applied_model()

    step = _via("_history", History.step)
    undo = _via("_history", History.undo)
    redo = _via("_history", History.redo)
    setting = _via("_history", History.setting)
    remember = _via("_history", History.remember)

    add_videos = _via("_adder", VideoAdder.add_videos)
    join_videos = _via("_adder", VideoAdder.join_videos)

    rename_video = _via("_footage", Footage.rename_video)
    describe_video = _via("_footage", Footage.describe_video)
    footage_status = _via("_footage", Footage.footage_status)
    relink = _via("_footage", Footage.relink)
    replace_footage = _via("_footage", Footage.replace_footage)
    open_video = _via("_footage", Footage.open_video)
    frame_table = _via("_footage", Footage.frame_table)
    known_frame_table = _via("_footage", Footage.known_frame_table)

    analyze = _via("_runner", AnalysisRunner.analyze)
    finished_analysis = _via("_runner", AnalysisRunner.finished_analysis)
    clear_pictures = _via("_runner", AnalysisRunner.clear_pictures)

    clusters = _via("_clusters", ClusterQueries.clusters)
    name_cluster = _via("_clusters", ClusterQueries.name_cluster)

    add_track = _via("_schemes", Schemes.add_track)
    rename_track = _via("_schemes", Schemes.rename_track)
    delete_track = _via("_schemes", Schemes.delete_track)
    classes = _via("_schemes", Schemes.classes)
    add_class = _via("_schemes", Schemes.add_class)
    edit_class = _via("_schemes", Schemes.edit_class)
    rename_class = _via("_schemes", Schemes.rename_class)
    move_class = _via("_schemes", Schemes.move_class)
    delete_class = _via("_schemes", Schemes.delete_class)
    add_second_coding = _via("_schemes", Schemes.add_second_coding)
    rename_modifier = _via("_schemes", Schemes.rename_modifier)
    rename_value = _via("_schemes", Schemes.rename_value)
    lock_scheme = _via("_schemes", Schemes.lock_scheme)
    modifiers = _via("_schemes", Schemes.modifiers)
    set_modifier = _via("_schemes", Schemes.set_modifier)
    delete_modifier = _via("_schemes", Schemes.delete_modifier)

    load_vocabulary = _via("_vocabularies", Vocabularies.load_vocabulary)
    save_vocabulary = _via("_vocabularies", Vocabularies.save_vocabulary)

    set_label = _via("_edits", Edits.set_label)
    add_point = _via("_edits", Edits.add_point)
    label_spans = _via("_edits", Edits.label_spans)
    name_time = _via("_edits", Edits.name_time)
    clear_spans = _via("_edits", Edits.clear_spans)
    delete_segments = _via("_edits", Edits.delete_segments)
    relabel = _via("_edits", Edits.relabel)
    confirm = _via("_edits", Edits.confirm)
    check = _via("_edits", Edits.check)
    accept = _via("_edits", Edits.accept)
    resize = _via("_edits", Edits.resize)
    split = _via("_edits", Edits.split)
    merge = _via("_edits", Edits.merge)
    annotate = _via("_edits", Edits.annotate)

    labels = _via("_coding", Coding.labels)
    summary = _via("_coding", Coding.summary)
    suggested_seconds = _via("_coding", Coding.suggested_seconds)
    set_suggestions = _via("_coding", Coding.set_suggestions)
    open_suggestions = _via("_coding", Coding.open_suggestions)
    accept_above = _via("_coding", Coding.accept_above)
    confirm_span = _via("_coding", Coding.confirm_span)

    predictions = _via("_suggester", Suggester.predictions)
    train_in_background = _via("_suggester", Suggester.train_in_background)
    next_question = _via("_suggester", Suggester.next_question)
    reconsider = _via("_suggester", Suggester.reconsider)
    answer = _via("_suggester", Suggester.answer)
    skip = _via("_suggester", Suggester.skip)
    estimate = _via("_suggester", Suggester.estimate)
    similar = _via("_suggester", Suggester.similar)
    likely_values = _via("_values", ValueSuggester.likely_values)

    export = _via("_files", LabelFiles.export)
    plan_import = _via("_importer", LabelImport.plan_import)
    apply_import = _via("_importer", LabelImport.apply_import)
    import_labels = _via("_importer", LabelImport.import_labels)
    save_summary = _via("_files", LabelFiles.save_summary)
    checked_output = _via("_files", LabelFiles.checked_output)

    time_budget = _via("_results", Results.time_budget)
    transitions = _via("_results", Results.transitions)
    agreement = _via("_results", Results.agreement)
    save_figure = _via("_results", Results.save_figure)
    report = _via("_results", Results.report)

    begin_blind_coding = _via("_second", SecondCodings.begin_blind_coding)
    end_blind_coding = _via("_second", SecondCodings.end_blind_coding)
    settle = _via("_second", SecondCodings.settle)

    save_model = _via("_models", SavedModels.save_model)
    apply_model = _via("_models", SavedModels.apply_model)

    exclude = _via("_privacy", Privacy.exclude)
    include = _via("_privacy", Privacy.include)
    remove_video = _via("_privacy", Privacy.remove_video)
    purge_video = _via("_privacy", Privacy.purge_video)

    rename = _via("_location", ProjectLocation.rename)
    move = _via("_location", ProjectLocation.move)
    save_copy = _via("_location", ProjectLocation.save_copy)
