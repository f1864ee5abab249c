"""Every command of an open project, with its menu and keys.

To add a command or a key, add one `item(name, text, function, keys, icon)` line to its menu below. The menu bar and the
Keys dialog follow from it. A label may take a command's letter, and `shortcuts.py` then gives the command another key.
"""

from functools import partial

from egoview.gui.common import Command
from egoview.gui.dialogs.note import edit_note
from egoview.gui.shell.workspace import Workspace
from egoview.labels import NOTHING


def commands_of(space: Workspace) -> list[Command]:
    return [
        command for menu in (_file, _edit, _select, _play, _labels, _finish, _project, _view) for command in menu(space)
    ]


def _file(space: Workspace) -> list[Command]:
    item, files = partial(Command, "File"), space.files
    return [
        item("rename", "Rename…", files.rename, icon="pencil-outline", divided=True),
        item("save as", "Save as…", files.save_as, "Ctrl+Shift+S", "content-save-move-outline"),
        item("copy", "Copy for a colleague…", files.copy, icon="content-copy"),
        item("show in folder", "Show in folder", files.show_in_folder, icon="folder-outline"),
        item("import", "Import labels…", files.import_file, "Ctrl+I", "tray-arrow-down", divided=True),
        item("import folder", "Import a folder or a colleague’s project…", files.import_folder),
        item("export", "Export…", files.export, "Ctrl+E", "tray-arrow-up"),
        item("save timeline", "Save timeline as picture…", space.save_timeline, icon="image-outline"),
        item("save map", "Save map as picture…", space.steps.explore.map.save_picture),
        item("report", "Write report…", space.steps.entering(space.steps.results, space.steps.results.write_report)),
        item("save figure", "Save figure…", space.steps.entering(space.steps.results, space.steps.results.save_figure)),
        item("save model", "Save model…", files.save_model, divided=True),
        item("apply model", "Apply a model…", files.apply_model),
    ]


def _edit(space: Workspace) -> list[Command]:
    item, editing = partial(Command, "Edit"), space.editing
    return [
        item("undo", "Undo", editing.undo, "Ctrl+Z", "undo"),
        item("redo", "Redo", editing.redo, "Ctrl+Shift+Z Ctrl+Y", "redo"),
        item("label", "Type a label", space.type_label, "L Return Enter", "tag-outline", divided=True, at_once=True),
        item("split", "Split at playhead", editing.split, "S", "content-cut"),
        item("merge", "Merge", editing.merge, "M", "call-merge"),
        item("move start", "Move start to playhead", editing.move_start, "["),
        item("move end", "Move end to playhead", editing.move_end, "]"),
        item("accept", "Confirm", editing.accept, "A", "check"),
        item("note", "Note and attributes…", partial(edit_note, space, space.session), "N", "note-text-outline"),
        item("delete", "Delete", editing.delete, "Del Backspace", "trash-can-outline"),
        item("nothing", "Nothing to code", editing.leave_blank, "Shift+Del"),
        item("exclude", "Exclude as private", editing.exclude, "X", "eye-off-outline", divided=True),
        item("include", "Include again", editing.include, "Shift+X"),
    ]


def _select(space: Workspace) -> list[Command]:
    item, moving = partial(Command, "Select"), space.moving
    return [
        item("mark in", "Start a span", space.editing.mark_in, "I", "format-horizontal-align-left"),
        item("mark out", "End the span", space.editing.mark_out, "O", "format-horizontal-align-right"),
        item("cluster run", "This stretch of cluster", moving.select_cluster_run, "C"),
        item("next segment", "Next action", partial(moving.to_segment, 1), "Tab", divided=True),
        item("previous segment", "Previous action", partial(moving.to_segment, -1), "Shift+Tab"),
        item("extend", "Add next action", partial(moving.to_segment, 1, extend=True), "E"),
        item("select all", "All in this video", moving.select_all, "Ctrl+A"),
        item("escape", "Nothing", space.escape, "Esc", at_once=True),
    ]


def _play(space: Workspace) -> list[Command]:
    item, moving, playhead = partial(Command, "Play"), space.moving, space.session.playhead
    return [
        item("play", "Play or pause", moving.play_or_pause, "Space", "play"),
        item("loop", "Loop the selection", moving.loop, "R", "repeat"),
        item("slower", "Slower", partial(moving.change_speed, -1), ","),
        item("faster", "Faster", partial(moving.change_speed, 1), "."),
        item("mute", "Sound on or off", space.player.toggle_sound, "Shift+M", "volume-high"),
        item("previous frame", "Previous frame", partial(playhead.step, -1), "Left", "chevron-left", divided=True),
        item("next frame", "Next frame", partial(playhead.step, 1), "Right", "chevron-right"),
        item("previous second", "Back a second", partial(moving.jump, -1), "Shift+Left"),
        item("next second", "Forward a second", partial(moving.jump, 1), "Shift+Right"),
        item("previous edge", "Previous boundary", partial(moving.to_boundary, -1), "Ctrl+Left", "skip-previous"),
        item("next edge", "Next boundary", partial(moving.to_boundary, 1), "Ctrl+Right", "skip-next"),
        item("start", "Start of video", partial(moving.go_to, 0), "Home"),
        item("end", "End of video", lambda: moving.go_to(playhead.duration), "End"),
        item("previous video", "Previous video", partial(moving.to_video, -1), "PgUp"),
        item("next video", "Next video", partial(moving.to_video, 1), "PgDown"),
        item("go to", "Go to time or frame…", space.player.ask_where, "G", "timer-outline"),
    ]


def _labels(space: Workspace) -> list[Command]:
    item, words, steps = partial(Command, "Labels"), space.vocabulary, space.steps
    review, find_similar = steps.teach, steps.entering(steps.explore, steps.explore.show_similar)
    return [
        item("new label", "New label…", words.add_label, "Ctrl+L", "plus"),
        item("edit label", "Edit the scheme…", space.labels.edit_current, "Ctrl+Shift+L", "pencil-outline"),
        item("delete label", "Delete label…", space.labels.delete_current),
        item("vocabulary", "Load a scheme…", words.load, icon="format-list-bulleted"),
        item("new track", "New track…", words.add_track, "Ctrl+T", "layers-plus", divided=True),
        item("rename track", "Rename track…", words.rename_track),
        item("delete track", "Delete track…", words.delete_track),
        item("previous track", "Track above", partial(space.moving.to_track, -1), "Up"),
        item("next track", "Track below", partial(space.moving.to_track, 1), "Down"),
        item("suggestions", "Show suggestions", space.toggle_suggestions, "H", "auto-fix", divided=True),
        item("ask", "Answer questions", steps.entering(review, review.ask), "Q", "help-circle-outline", at_once=True),
        item("spot check", "Spot check", steps.entering(review, review.spot_check)),
        item("least sure", "Go to the least sure", review.go_to_least_sure, "U"),
        item("accept above", "Accept above a confidence…", review.accept_above),
        item("similar", "Find similar moments", find_similar, "F", "image-search-outline"),
    ]


def _finish(space: Workspace) -> list[Command]:
    guided, steps, item = space.guided, space.steps, partial(Command, "Finish")
    step, playhead = partial(item, in_pass=True), space.session.playhead

    def by_seconds(seconds: float) -> None:
        if guided.action:
            guided.set_onset(guided.action.start + seconds)

    return [
        item("pass", "Check the draft", steps.entering(steps.finish, guided.resume), "P", "check-all"),
        item("pass here", "Check from the playhead", steps.entering(steps.finish, guided.start_at_playhead), "Shift+P"),
        step("check", "Confirm label and onset", guided.confirm, "Return Enter", "check", divided=True),
        step("check label", "Type its label", steps.checking.prompt.field.setFocus, "/ L", at_once=True),
        step("check nothing", "It has nothing to code", partial(guided.set_label, NOTHING), "Del Shift+Del"),
        step("check split", "Split: the next action begins now", guided.split, "S ]"),
        step("check merge", "Merge with the action before", guided.merge, "M"),
        step("check insert", "Insert a missed action before it", guided.insert, "I"),
        step("onset earlier", "Onset a step earlier", partial(guided.nudge_onset, -1), "Left", divided=True),
        step("onset later", "Onset a step later", partial(guided.nudge_onset, 1), "Right"),
        step("onset frame earlier", "Onset a frame earlier", partial(guided.move_onset, -1), "Ctrl+Left"),
        step("onset frame later", "Onset a frame later", partial(guided.move_onset, 1), "Ctrl+Right"),
        step("onset second earlier", "Onset a second earlier", partial(by_seconds, -1), "Shift+Left"),
        step("onset second later", "Onset a second later", partial(by_seconds, 1), "Shift+Right"),
        step("onset here", "Onset at the playhead", lambda: guided.set_onset(space.session.pressed_at()), "["),
        step("check play", "Pause or play the clip", guided.play_or_pause, "Space R", divided=True),
        step("clip back", "A second back in the clip", lambda: playhead.seek_in_clip(playhead.time - 1), "Alt+Left"),
        step("clip on", "A second on in the clip", lambda: playhead.seek_in_clip(playhead.time + 1), "Alt+Right"),
        step("check back", "Back to the action before", guided.go_back, "Up Backspace Shift+Tab"),
        step("check skip", "Skip this action", guided.skip, "Down Tab"),
        step("check stop", "Stop checking", guided.stop, "Esc"),
        item("blind", "Code blind…", steps.entering(steps.results, steps.results.begin_blind_coding), divided=True),
        item("end blind", "End blind coding…", space.end_blind_coding),
    ]


def _project(space: Workspace) -> list[Command]:
    item, footage, clusters = partial(Command, "Project"), space.footage, space.session.clusters
    return [
        item("add videos", "Add videos…", footage.add_files, "Ctrl+Shift+A", "plus"),
        item("add folder", "Add a folder…", footage.add_folder, icon="folder-plus-outline"),
        item("details", "Video details…", footage.describe, icon="information-outline"),
        item("join", "Join videos…", footage.join, icon="set-merge"),
        item("relink", "Relink moved footage…", footage.relink, icon="link-variant"),
        item("replace", "Replace this video’s footage…", footage.replace),
        item("remove", "Remove this video…", footage.remove, icon="minus"),
        item("purge", "Purge a video for good…", footage.purge),
        item("analyse", "Analyse", space.analyser.start, "Ctrl+R", "creation", divided=True),
        item("cancel", "Cancel analysis", space.analyser.cancel, "Ctrl+."),
        item("retrain", "Retrain…", footage.retrain),
        item("more clusters", "More clusters", lambda: clusters.set_count(clusters.count + 1), "Ctrl+Up"),
        item("fewer clusters", "Fewer clusters", lambda: clusters.set_count(clusters.count - 1), "Ctrl+Down"),
        item("clear pictures", "Clear cached pictures…", footage.clear_pictures, icon="broom", divided=True),
    ]


def _view(space: Workspace) -> list[Command]:
    item, view, steps = partial(Command, "View"), space.context.view, space.steps
    tabs = [
        item(f"step {index}", steps.bar.tabText(index), partial(steps.enter, index), f"Ctrl+{index + 1}", at_once=True)
        for index in range(steps.bar.count())
    ]
    return [
        *tabs,
        item("label list", "Label list", space.labels.setFocus, f"Ctrl+{len(tabs) + 1}", at_once=True),
        item("zoom in", "Zoom in", partial(view.zoom, 2), "+ =", "magnify-plus-outline", divided=True),
        item("zoom out", "Zoom out", partial(view.zoom, 0.5), "-", "magnify-minus-outline"),
        item("fit", "Fit selection or video", view.fit_selection, "Z", "arrow-expand-horizontal"),
        item("fit all", "Fit all the footage", view.fit_all, "Shift+Z"),
        item("overview", "Overview of all videos", space.strips.toggle_overview, "V", "view-sequential-outline"),
        item("waveform", "Show the sound’s waveform", space.strips.toggle_waveform, icon="waveform"),
        item("reset layout", "Reset layout", space.reset_layout, divided=True),
    ]
