"""Matching all the videos that label files mention with those of a project. A fingerprint wins over any name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from egoview.formats.model import LabelFile, VideoIdentity
from egoview.formats.videos import Match, Place, VideoFinder, file_part

NO_SUCH_NAME = "is not the name of any video"


class Mention(NamedTuple):
    """One video as a label file gives it. The name, the fingerprint or both may be empty."""

    file: Path
    format: str
    name: str
    fingerprint: str


def mentions_in(found: LabelFile, path: Path) -> list[Mention]:
    """One for each row. A row that was typed in later takes the fingerprint that its video has in the other rows."""
    keys = [(row.media[0] if row.media else "", row.fingerprint) for row in found.rows]
    known: dict[str, set[str]] = defaultdict(set)
    for name, fingerprint in filter(all, set(keys)):
        known[name].add(fingerprint)
    mentions = {
        (name, own): Mention(path, found.format, name, min(known[name]) if len(known[name]) == 1 else own)
        for name, own in set(keys)
    }
    return [mentions[key] for key in keys]


def match_videos(
    mentions: Iterable[Mention], videos: Sequence[VideoIdentity], chosen: VideoIdentity | None = None
) -> dict[Mention, Match]:
    """Each mention's video. If none matches the `chosen` video, a doubtful one that has its name is given to it."""
    finder, distinct = VideoFinder(videos), list(dict.fromkeys(mentions))
    per_file = Counter(mention.file for mention in distinct)
    matches = {mention: _match(mention, finder, per_file[mention.file] == 1, videos) for mention in distinct}
    certain = {mention for mention in distinct if finder.by_fingerprint(mention.fingerprint)}
    certain |= {mention for mention in distinct if finder.by_chapter(mention.fingerprint)}
    _doubt_namesakes(matches, certain)
    _doubt_namesake_files(matches, certain)
    _doubt_shared_places(matches, certain)
    if chosen and not any(match.place and match.place.video is chosen for match in matches.values()):
        own = VideoFinder([chosen])
        named = {m: own.by_name(m.name, m.file) if m.name else own.by_label_file(m.file) for m in distinct}
        free = [mention for mention in distinct if matches[mention].doubt and not matches[mention].place]
        taken = [m for m in free if m.name == chosen.name] or [m for m in free if named[m].place]
        if len({(mention.name, mention.fingerprint) for mention in taken}) == 1:
            matches |= {mention: Match(named[mention].place, matches[mention].doubt) for mention in taken}
    return matches


def _match(mention: Mention, finder: VideoFinder, whole_file: bool, videos: Sequence[VideoIdentity]) -> Match:
    named = finder.by_name(mention.name, mention.file) if mention.name else Match()
    if holders := finder.by_fingerprint(mention.fingerprint):
        if len(holders) > 1:
            # A project from version 0.1.0 can hold the same footage twice.
            twin = next((video for video in holders if video.name == mention.name), None)
            if twin is None and not (named := VideoFinder(holders).by_label_file(mention.file)).place:
                return Match(doubt=f"could be {holders[0].name} or {holders[1].name}")
            return Match(Place(twin)) if twin else named
        misnamed = named.place and named.place.video is not holders[0]
        return Match(Place(holders[0]), "has the fingerprint of another video" if misnamed else "")
    if chapter := finder.by_chapter(mention.fingerprint):
        return Match(chapter)
    if whole_file and named == Match():
        named = finder.by_label_file(mention.file)
        if named.place and mention.name:
            named = Match(named.place, NO_SUCH_NAME)
    candidates = [named.place.video] if named.place else videos
    if mention.fingerprint and all(video.fingerprint for video in candidates):
        return Match(doubt="is other footage, by its fingerprint")
    return named


def _has_folder(mention: Mention) -> bool:
    return "/" in mention.name or "\\" in mention.name


def _doubt_namesakes(matches: dict[Mention, Match], certain: set[Mention]) -> None:
    """If the files also name P02/a.mp4, a plain a.mp4 is another video, which the project may not have."""
    namesakes: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for mention in matches:
        namesakes[mention.format, file_part(mention.name)].append(mention)
    for mention, (place, _) in list(matches.items()):
        if place and mention.name and mention not in certain and not _has_folder(mention):
            for other in namesakes[mention.format, file_part(mention.name)]:
                if _has_folder(other) and matches[other].place in (None, place):
                    matches[mention] = Match(doubt=f"cannot be told from {other.name}")


def _doubt_namesake_files(matches: dict[Mention, Match], certain: set[Mention]) -> None:
    """The same for files that name no video, which we call a.srt and P02_a.srt."""
    unplaced = [mention.file for mention, match in matches.items() if not (mention.name or match.place)]
    for mention, (place, _) in list(matches.items()):
        if place and not mention.name and mention not in certain:
            ending = f"_{mention.file.stem.rpartition('.')[2]}{mention.file.suffix}"
            if other := next((file for file in unplaced if file.name.endswith(ending)), None):
                matches[mention] = Match(doubt=f"cannot be told from that of {other.name}")


def _doubt_shared_places(matches: dict[Mention, Match], certain: set[Mention]) -> None:
    """Two names in one format mean two videos, so both may match the same video only by fingerprint."""
    sharing: dict[tuple[str, Place], list[Mention]] = defaultdict(list)
    for mention, (place, _) in matches.items():
        if place and mention.name:
            sharing[mention.format, place].append(mention)
    for (_, place), group in sharing.items():
        for mention in set(group) - certain:
            other = next((other for other in group if other.name != mention.name), None)
            if other and (mention.name != place.video.name or other in certain):
                matches[mention] = Match(doubt=f"fits {place.video.name}, as {other.name} does")
