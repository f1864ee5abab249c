"""A scripted coder finishes a labelled set with the window's keys: in the guided pass, and by hand in an empty project.

    python -m tests.benchmarks.coder ANALYSED_PROJECT TRUTH_FOLDER

The coder knows the truth, and accepts an onset once it is within 0.2 s. A key pressed while the video plays comes
late, by 0.4 s on average with a standard deviation of 0.15 s, and the setting for reaction time is 0.4 s. Waiting is
skipped: the script moves the playing video on to the time of its next key, and counts the time between as watched.
"""

import argparse
import os
import random
import shutil
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

TOLERANCE = 0.2
REACTION, JITTER = 0.4, 0.15
ANSWERS = 50
KEYS = "1234567890qwyt"


class Coder:
    def __init__(self, project, truth, seed):
        from PySide6.QtWidgets import QApplication

        from egoview import NOTHING, Project
        from egoview.formats import read_truth
        from egoview.gui.shell.window import MainWindow

        with Project.open(project) as opened:
            rows = read_truth(truth, opened.videos)
            self.keys = dict(zip(sorted({row.label for row in rows}), KEYS, strict=False))
            for label, key in self.keys.items():
                opened.add_class(label)
                opened.edit_class(label, key=key)
            self.truth = {}
            for name in opened.videos:
                own, end = [row for row in rows if row.video == name], float(opened.frame_table(name).edges[-1])
                labels = {0.0: NOTHING} | {row.end: NOTHING for row in own if row.end < end - 0.1}
                labels |= {row.start: row.label for row in own}
                self.truth[name] = [(start, stop, labels[start]) for start, stop in pairwise([*sorted(labels), end])]
        self.keys[NOTHING], self.actions = "Shift+Del", len(rows)
        self.pressed, self.footage_seconds, self.playing_seconds = Counter(), 0.0, 0.0
        self.random = random.Random(seed)
        self.window = MainWindow()
        self.window.notice.complained.connect(self._fail)
        self.window.show()
        self.window.activateWindow()
        self.window.open_paths([project])
        self.wait(lambda: self.window.workspace and QApplication.activeWindow())
        self.space, self.session = self.window.workspace, self.window.workspace.session
        self.playhead, self.session.reaction_seconds = self.session.playhead, REACTION

    def _fail(self, problem):
        raise SystemExit(problem)

    def wait(self, condition):
        from PySide6.QtWidgets import QApplication

        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "the window does not answer"
            QApplication.processEvents()
            time.sleep(0.004)

    def press(self, keys, kind):
        from PySide6.QtGui import QKeySequence
        from PySide6.QtTest import QTest
        from PySide6.QtWidgets import QApplication

        chord = QKeySequence(keys)[0]
        QTest.keyClick(QApplication.focusWidget(), chord.key(), chord.keyboardModifiers())
        self.pressed[kind] += 1

    def lateness(self):
        return max(self.random.gauss(REACTION, JITTER), 0.1)

    def count(self, seconds, speed=1):
        self.footage_seconds += max(seconds, 0)
        self.playing_seconds += max(seconds, 0) / speed

    def answer_questions(self):
        flow = self.space.steps.teach.flow
        self.space.named["ask"].trigger()
        self.pressed["answers"] += 1
        for _ in range(ANSWERS):
            self.wait(lambda: flow.takes_replies)
            label = next(label for _, end, label in self.truth[flow.question.video] if flow.question.time < end)
            self.press(self.keys[label].removeprefix("Shift+"), "answers")
            self.count(2)
        self.press("Ctrl+3", "other")

    def finish_draft(self):
        guided, following = self.space.guided, dict.fromkeys(self.truth, 0)
        self.press("P", "other")
        while True:
            self.wait(lambda: guided.finished or (guided.takes_keys and self.playhead.playback.table))
            if guided.finished:
                return
            self.session.finish_edits()
            action, self.seen = guided.action, self.playhead.clip.start
            truth = self.truth[action.video][following[action.video] :]
            if guided.before and (not truth or truth[0][0] > action.end - TOLERANCE):
                self.watch(action.end)
                self.press("M", "merge")
                continue
            onset, end, label = truth[0]
            self.place_onset(onset)
            if guided.action.label != label:
                self.press(self.keys[label].removeprefix("Shift+"), "label")
            # A change in the last second is left to the next action's onset.
            if len(truth) > 1 and end < guided.action.end - 1:
                self.react_to(end, guided.action.start)
                self.press("S", "split")
            self.watch(guided.action.end)
            self.press("Return", "confirm")
            following[action.video] += 1

    def watch(self, until):
        """Let the clip play on to that time."""
        until = min(until, self.playhead.edge_before(self.space.guided.action.end))
        self.seen = min(self.seen, until)
        while self.seen < until:
            step = min(self.seen + 0.5, until)
            self.playhead.seek_in_clip(step)
            self.count(step - self.seen, self.playhead.playback.speed)
            self.seen = step
        self.playhead.seek_in_clip(until)

    def react_to(self, change, earliest):
        self.watch(change)
        speed = self.playhead.playback.speed
        self.watch(max(change + self.lateness() * speed, earliest + (REACTION + 0.1) * speed))

    def place_onset(self, onset):
        guided = self.space.guided
        if onset - guided.action.start > 2:
            self.react_to(onset, guided.action.start)
            self.press("[", "onset")
        while abs(error := onset - guided.action.start) > TOLERANCE:
            before = guided.action.start
            self.press(("Shift+" if abs(error) > 0.7 else "") + ("Right" if error > 0 else "Left"), "onset")
            if guided.action.start == before:
                break

    def mark_by_hand(self):
        """Play, pause after each change, step back to it, and label the action that it ends."""
        for place, (video, truth) in enumerate(self.truth.items()):
            if place:
                self.press("PgDown", "other")
            self.wait(lambda: self.playhead.playback.table)
            self.press("I", "other")
            for _, end, label in truth:
                self.session.finish_edits()
                if self.session.selection.mark is None:
                    break
                if end - self.playhead.frame_end > TOLERANCE:
                    start, stop = self.playhead.time, min(end + self.lateness(), self.playhead.duration)
                    self.press("Space", "play and pause")
                    self.playhead.seek(video, stop)
                    self.count(stop - start)
                    if stop < self.playhead.duration:
                        self.press("Space", "play and pause")
                    else:
                        self.playhead.pause()
                while (late := self.playhead.frame_end - end) > TOLERANCE:
                    self.press("Shift+Left" if late > 0.8 else "Left", "onset")
                if self.playhead.frame_end == self.session.selection.mark[1]:
                    self.press("Right", "onset")
                self.press(self.keys[label], "label")
            self.session.finish_edits()

    def report(self, title):
        from egoview import NOTHING

        self.session.finish_edits()
        coded, errors, unmatched = self.session.project.labels(suggested=None), [], 0
        for video, truth in self.truth.items():
            wanted, found = [row for row in truth if row[2] != NOTHING], [s for s in coded if s.video == video]
            if [row[2] for row in wanted] == [s.label for s in found] and all(s.checked for s in found):
                errors += [abs(row[0] - s.start) for row, s in zip(wanted, found, strict=True)]
            else:
                unmatched += 1
        within, total = sum(error <= TOLERANCE + 1e-6 for error in errors), self.pressed.total()
        print(f"{title}: {total / self.actions:.2f} keys per true action, {total} in all {dict(self.pressed)}")
        print(f"  {self.footage_seconds:.0f} s of video watched, which played for {self.playing_seconds:.0f} s")
        print(f"  {within} of {self.actions} actions are there once, within {TOLERANCE} s; {unmatched} videos differ")
        self.window.close()


WAYS = {"pass": (Coder.answer_questions, Coder.finish_draft), "hand": (Coder.mark_by_hand,)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=WAYS)
    given = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EGOVIEW_HOME"] = scratch
        from PySide6.QtWidgets import QApplication

        from egoview.gui.common import theme

        application = QApplication([])
        theme.apply("light")
        for title in [given.only] if given.only else WAYS:
            coder = Coder(shutil.copytree(given.project, Path(scratch) / title), given.truth, given.seed)
            for job in WAYS[title]:
                job(coder)
            coder.report(title)
        application.quit()


if __name__ == "__main__":
    main()
