"""Writing ELAN's annotation format, version 3.0.

A track is a tier. Its status, source, note, modifiers and attributes are dependent tiers, by symbolic association.
The header says what each linguistic type stands for, so tiers may be renamed in ELAN.
"""

import json
import mimetypes
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from egoview.formats.drafts import STATUSES, dump_checksum
from egoview.formats.loading import split_lines
from egoview.formats.model import LabelSet, VideoInfo
from egoview.formats.names import media_link, originals, path_per_video, xml_names, xml_text
from egoview.formats.values import dump_fingerprint, milliseconds
from egoview.labels import Segment, Track

PROPERTY = "egoview"
FINGERPRINT = "egoview.fingerprint"
_LANGUAGE = "und"
ASSOCIATION = "Symbolic_Association"


@dataclass
class _Tier:
    name: str
    segments: list[Segment]
    values: list[str]
    """The text for each of the segments. A dependent tier has no annotation where it is empty."""
    vocabulary: Mapping[str, str] = field(default_factory=dict)
    """The values on offer, with their definitions."""
    role: tuple[str, str] | None = None
    """What it holds, and the name of that track, modifier or attribute. None for a track's actions."""
    parent: "_Tier | None" = None
    ids: list[str] = field(default_factory=list)
    """Of its annotations, once they are written."""


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    texts = [text for t in labels.tracks for text in (t.name, *(label.name for label in t.classes))]
    names = xml_names([*texts, *(value for t in labels.tracks for own in t.modifiers for value in own.values)])
    paths = path_per_video(labels.videos, path, ".eaf")
    return {target: _document(labels, video, target, names) for video, target in paths.items()}


def _document(labels: LabelSet, video: VideoInfo, path: Path, names: dict[str, str]) -> str:
    root = Element("ANNOTATION_DOCUMENT", AUTHOR="", FORMAT="3.0", VERSION="3.0")
    root.set("DATE", datetime.now(UTC).isoformat(timespec="seconds"))
    root.set("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance")
    root.set("xsi:noNamespaceSchemaLocation", "http://www.mpi.nl/tools/elan/EAFv3.0.xsd")
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    _link_media(header, video.files[0], path)
    tiers = _tiers(labels, video, names)
    last = _add_tiers(root, tiers, video, names)
    _add_types(root, tiers, names)
    ours = {
        "video": video.name,
        "names": originals(names),
        "types": {tier.name: tier.role for tier in tiers if tier.role},
        "modifiers": {track.name: list(map(asdict, track.modifiers)) for track in labels.tracks},
    }
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(last)
    SubElement(header, "PROPERTY", NAME=PROPERTY).text = json.dumps(ours)
    SubElement(header, "PROPERTY", NAME=FINGERPRINT).text = dump_fingerprint(video.fingerprint)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _tiers(labels: LabelSet, video: VideoInfo, names: dict[str, str]) -> list[_Tier]:
    """Each parent before its dependents, all with distinct names."""
    segments: defaultdict[tuple[str, bool], list[Segment]] = defaultdict(list)
    for segment in labels.of(video):
        segments[segment.track, segment.is_point].append(segment)
    taken = {names[track.name] for track in labels.tracks}

    def free(wanted: str) -> str:
        options = (xml_text(f"{wanted} {number}" if number > 1 else wanted) for number in count(1))
        taken.add(name := next(name for name in options if name not in taken))
        return name

    tiers = []
    for track in labels.tracks:
        states, points = ({c.name: c.definition for c in track.classes if c.kind == k} for k in ("state", "point"))
        actions = segments[track.name, False]
        parents = [_Tier(names[track.name], actions, [s.label for s in actions], states)]
        for lane in _lanes(segments[track.name, True], video) if points else ():
            name = free(f"{track.name} points")
            parents.append(_Tier(name, lane, [s.label for s in lane], points, ("points", track.name)))
        for parent in parents:
            tiers.append(parent)
            for role, name, values, offered in _details(track, parent):
                vocabulary = dict.fromkeys(offered, "")
                title = free(f"{parent.name} {name or role}")
                tiers.append(_Tier(title, parent.segments, values, vocabulary, (role, name), parent))
    return tiers


def _lanes(points: list[Segment], video: VideoInfo) -> list[list[Segment]]:
    """Annotations on a tier cannot overlap, so point events in one frame need a tier each."""
    lanes: list[list[Segment]] = [[]]
    for point in points:
        start = milliseconds(point.start)
        lane = next((own for own in lanes if not own or milliseconds(video.lasting(own[-1])[1]) <= start), None)
        lanes.append([point]) if lane is None else lane.append(point)
    return lanes


def _details(track: Track, parent: _Tier) -> Iterator[tuple[str, str, list[str], tuple[str, ...]]]:
    """For each dependent tier: its role, its modifier's or attribute's name, its values, and those on offer."""
    own = parent.segments
    yield "status", "", [s.status for s in own], STATUSES
    for modifier in track.modifiers:
        if any(map(modifier.applies_to, parent.vocabulary)):
            yield "modifier", modifier.name, [s.modifiers.get(modifier.name, "") for s in own], modifier.values
    yield "note", "", [s.note for s in own], ()
    for name in dict.fromkeys(name for s in own for name in s.attributes):
        yield "attribute", name, [s.attributes.get(name, "") for s in own], ()
    yield "source", "", [f"{s.source} {dump_checksum(s)}".strip() for s in own], ()


def _add_tiers(root: Element, tiers: list[_Tier], video: VideoInfo, names: dict[str, str]) -> int:
    """Returns how many annotations there are."""
    order = SubElement(root, "TIME_ORDER")
    slots: list[tuple[int, Element, str]] = []
    number = 0
    for tier in tiers:
        element = SubElement(root, "TIER", TIER_ID=tier.name, LINGUISTIC_TYPE_REF=tier.name)
        if tier.parent:
            element.set("PARENT_REF", tier.parent.name)
        elif len(coders := {segment.coder for segment in tier.segments}) == 1 and (coder := coders.pop()):
            element.set("ANNOTATOR", xml_text(coder))
        entries = _entries(tier)
        for index, (segment, value) in enumerate(zip(tier.segments, tier.values, strict=True)):
            if tier.parent and not value:
                continue
            tier.ids.append(f"a{(number := number + 1)}")
            tag = "REF_ANNOTATION" if tier.parent else "ALIGNABLE_ANNOTATION"
            annotation = SubElement(SubElement(element, "ANNOTATION"), tag, ANNOTATION_ID=tier.ids[-1])
            if tier.parent:
                annotation.set("ANNOTATION_REF", tier.parent.ids[index])
            else:
                start, end = map(milliseconds, video.lasting(segment))
                slots += [(start, annotation, "TIME_SLOT_REF1"), (end, annotation, "TIME_SLOT_REF2")]
            if value in entries:
                annotation.set("CVE_REF", entries[value])
            SubElement(annotation, "ANNOTATION_VALUE").text = _spelled(value, names)
    for slot, (time, annotation, key) in enumerate(sorted(slots, key=lambda slot: slot[0]), 1):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{slot}", TIME_VALUE=str(time))
        annotation.set(key, f"ts{slot}")
    return number


def _entries(tier: _Tier) -> dict[str, str]:
    return {value: f"c{number}" for number, value in enumerate(tier.vocabulary, 1)}


def _spelled(text: str, names: dict[str, str]) -> str:
    return names.get(text) or xml_text("\n".join(split_lines(text)))


def _add_types(root: Element, tiers: list[_Tier], names: dict[str, str]) -> None:
    """Each tier has a linguistic type and a vocabulary of its own name."""
    for tier in tiers:
        kind = SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=tier.name, TIME_ALIGNABLE="true")
        if tier.parent:
            kind.attrib.update(TIME_ALIGNABLE="false", CONSTRAINTS=ASSOCIATION)
        if tier.vocabulary:
            kind.set("CONTROLLED_VOCABULARY_REF", tier.name)
    SubElement(root, "LANGUAGE", LANG_ID=_LANGUAGE, LANG_LABEL="undetermined (und)")
    SubElement(root, "CONSTRAINT", STEREOTYPE=ASSOCIATION, DESCRIPTION="1-1 association with a parent annotation")
    for tier in (tier for tier in tiers if tier.vocabulary):
        vocabulary = SubElement(root, "CONTROLLED_VOCABULARY", CV_ID=tier.name)
        # The schema lets this be absent or empty, but ELAN then fails to open or to save the file.
        SubElement(vocabulary, "DESCRIPTION", LANG_REF=_LANGUAGE).text = f"The values of {tier.name}"
        for value, entry_id in _entries(tier).items():
            entry = SubElement(vocabulary, "CV_ENTRY_ML", CVE_ID=entry_id)
            definition = xml_text(tier.vocabulary[value])
            SubElement(entry, "CVE_VALUE", LANG_REF=_LANGUAGE, DESCRIPTION=definition).text = _spelled(value, names)


def _link_media(header: Element, file: Path, path: Path) -> None:
    """ELAN falls back on the relative link, so the absolute one, which it requires, need not show the folders."""
    link = media_link(file, path)
    kind = mimetypes.guess_type(file.name)[0] or ""
    SubElement(
        header,
        "MEDIA_DESCRIPTOR",
        MEDIA_URL=xml_text(f"file:///{link if Path(link).is_absolute() else file.name}"),
        MIME_TYPE=kind if kind in ("video/mp4", "video/mpeg", "video/quicktime") else "video/*",
        RELATIVE_MEDIA_URL=xml_text(link if link.startswith("../") else f"./{link}"),
    )
