"""ELAN's annotation format, version 3.0. A track is a tier, and its guesses lie on tiers of their own."""

import json
import mimetypes
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from egoview.formats.loading import parse_json
from egoview.formats.model import LabelFile, LabelSet, Row, Unreadable, VideoInfo
from egoview.formats.names import media_link, originals, path_per_video, xml_names, xml_text
from egoview.formats.values import as_fingerprint, as_number, as_text, dump_fingerprint, marked, milliseconds, unmarked
from egoview.labels import LabelClass, Segment, Span

_LANGUAGE = "und"
_PROPERTY = "egoview"
_FINGERPRINT = "egoview.fingerprint"


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    paths = path_per_video(labels.videos, path, ".eaf")
    return {target: _document(labels, video, target) for video, target in paths.items()}


def _document(labels: LabelSet, video: VideoInfo, path: Path) -> str:
    segments = labels.of(video)
    tiers: dict[tuple[str, str], list[tuple[int, Segment]]] = {
        (track.name, marked(track.name, "manual")): [] for track in labels.tracks
    }
    for index, segment in enumerate(segments):
        tiers.setdefault((segment.track, marked(segment.track, segment.source)), []).append((index, segment))
    names = xml_names([*(name for key in tiers for name in key), *(c.name for t in labels.tracks for c in t.classes)])
    entries = {(t.name, c.name): f"c{number}" for t in labels.tracks for number, c in enumerate(t.classes, 1)}

    root = Element("ANNOTATION_DOCUMENT", AUTHOR="", FORMAT="3.0", VERSION="3.0")
    root.set("DATE", datetime.now(UTC).isoformat(timespec="seconds"))
    root.set("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance")
    root.set("xsi:noNamespaceSchemaLocation", "http://www.mpi.nl/tools/elan/EAFv3.0.xsd")
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    _link_media(header, video.files[0], path)
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(len(segments))
    SubElement(header, "PROPERTY", NAME=_PROPERTY).text = json.dumps({"video": video.name, "names": originals(names)})
    SubElement(header, "PROPERTY", NAME=_FINGERPRINT).text = dump_fingerprint(video.fingerprint)

    order = SubElement(root, "TIME_ORDER")
    times = [milliseconds(time) for segment in segments for time in (segment.start, segment.end)]
    slots = {}
    for number, index in enumerate(sorted(range(len(times)), key=times.__getitem__), 1):
        slots[index] = f"ts{number}"
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=slots[index], TIME_VALUE=str(times[index]))

    for (track, name), members in tiers.items():
        tier = SubElement(root, "TIER", TIER_ID=names[name], LINGUISTIC_TYPE_REF=names[track])
        if len(coders := {segment.coder for _, segment in members}) == 1 and (coder := coders.pop()):
            tier.set("ANNOTATOR", xml_text(coder))
        for index, segment in members:
            annotation = SubElement(
                SubElement(tier, "ANNOTATION"),
                "ALIGNABLE_ANNOTATION",
                ANNOTATION_ID=f"a{index + 1}",
                TIME_SLOT_REF1=slots[2 * index],
                TIME_SLOT_REF2=slots[2 * index + 1],
                CVE_REF=entries[track, segment.label],
            )
            SubElement(annotation, "ANNOTATION_VALUE").text = names[segment.label]
    _add_types(root, labels, names, entries)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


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


def _add_types(root: Element, labels: LabelSet, names: dict[str, str], entries: dict[tuple[str, str], str]) -> None:
    for track in labels.tracks:
        kind = SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=names[track.name], TIME_ALIGNABLE="true")
        if track.classes:
            kind.set("CONTROLLED_VOCABULARY_REF", names[track.name])
    SubElement(root, "LANGUAGE", LANG_ID=_LANGUAGE, LANG_LABEL="undetermined (und)")
    for track in (track for track in labels.tracks if track.classes):
        vocabulary = SubElement(root, "CONTROLLED_VOCABULARY", CV_ID=names[track.name])
        # The schema lets this be absent or empty, but ELAN then fails to open or to save the file.
        SubElement(vocabulary, "DESCRIPTION", LANG_REF=_LANGUAGE).text = f"The labels of {names[track.name]}"
        for label in track.classes:
            entry = SubElement(vocabulary, "CV_ENTRY_ML", CVE_ID=entries[track.name, label.name])
            value = SubElement(entry, "CVE_VALUE", LANG_REF=_LANGUAGE, DESCRIPTION=xml_text(label.definition))
            value.text = names[label.name]


def read(root: Element) -> LabelFile:
    if root.tag != "ANNOTATION_DOCUMENT":
        raise Unreadable("it is XML, but not an ELAN file")
    if any(header.get("TIME_UNITS", "milliseconds") != "milliseconds" for header in root.iterfind("HEADER")):
        raise Unreadable("its times are not in milliseconds")
    ours = parse_json(root.findtext(f"HEADER/PROPERTY[@NAME='{_PROPERTY}']") or "{}")
    names = {written: as_text(name) for written, name in ours.get("names", {}).items()}
    fingerprint = as_fingerprint(root.findtext(f"HEADER/PROPERTY[@NAME='{_FINGERPRINT}']"))
    media, origin = _media(root, as_text(ours.get("video")), bool(fingerprint))
    spans = _spans(root)
    vocabularies = _vocabularies(root, names)

    found = LabelFile("eaf")
    for tier in root.iterfind("TIER"):
        name = tier.attrib["TIER_ID"]
        track, source = unmarked(names.get(name, name))
        found.classes.setdefault(track, vocabularies.get(tier.get("LINGUISTIC_TYPE_REF"), []))
        attributes = {"participant": tier.attrib["PARTICIPANT"]} if tier.get("PARTICIPANT") else {}
        blank = 0
        for annotation in tier.iterfind("ANNOTATION/*"):
            where = f"annotation {annotation.attrib['ANNOTATION_ID']} of tier {name}"
            if (span := spans.get(annotation.attrib["ANNOTATION_ID"])) is None:
                found.leave_out(where, "it is not aligned with any time")
                continue
            label = annotation.findtext("ANNOTATION_VALUE", "")
            if not label.strip():
                label, blank = track, blank + 1
            start, end = ((time + origin) / 1000 for time in span)
            row = Row(where, start, end, names.get(label, label), media, track, source, tier.get("ANNOTATOR", ""))
            row.attributes, row.fingerprint = attributes, fingerprint
            found.add(row)
        if blank:
            found.remarks.append(f"tier {name} has annotations without text ({blank}), which take the tier's name")
    return found


def _media(root: Element, video: str, fingerprinted: bool) -> tuple[tuple[str, ...], float]:
    """The video's name, and how many milliseconds into it the annotations' time starts."""
    linked = sorted(root.iterfind("HEADER/MEDIA_DESCRIPTOR"), key=lambda m: "video" not in m.get("MIME_TYPE", ""))
    first = linked[0].attrib if linked else {}
    name = first.get("MEDIA_URL") or first.get("RELATIVE_MEDIA_URL", "")
    # Someone may have linked another video since the export.
    if video and name.rpartition("/")[2] == video.rpartition("/")[2]:
        # Without a fingerprint, the link says more than the name does about whose video it is.
        name = video if fingerprinted else first.get("RELATIVE_MEDIA_URL") or video
    return (name,) if name else (), as_number(first.get("TIME_ORIGIN", 0), "its header")


def _spans(root: Element) -> dict[str, Span]:
    """Each annotation's milliseconds. Parts without times of their own share their parent's evenly, as in ELAN."""
    times = {
        slot.attrib["TIME_SLOT_ID"]: as_number(slot.get("TIME_VALUE"), f"time slot {slot.get('TIME_SLOT_ID')}")
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]")
    }
    spans: dict[str, Span] = {}
    children: dict[str, dict[Element, list[str]]] = defaultdict(lambda: defaultdict(list))
    for tier in root.iterfind("TIER"):
        aligned = {
            a.attrib["ANNOTATION_ID"]: (a.attrib["TIME_SLOT_REF1"], a.attrib["TIME_SLOT_REF2"])
            for a in tier.iter("ALIGNABLE_ANNOTATION")
        }
        _spread_times(times, dict(aligned.values()))
        spans |= {name: (times[a], times[b]) for name, (a, b) in aligned.items() if a in times and b in times}
        for annotation in tier.iter("REF_ANNOTATION"):
            children[annotation.attrib["ANNOTATION_REF"]][tier].append(annotation.attrib["ANNOTATION_ID"])
    waiting = list(spans)
    while waiting:
        start, end = spans[parent := waiting.pop()]
        for parts in children.pop(parent, {}).values():
            step = (end - start) / len(parts)
            spans |= {part: (start + place * step, start + (place + 1) * step) for place, part in enumerate(parts)}
            waiting += parts
    return spans


def _spread_times(times: dict[str, float], following: dict[str, str]) -> None:
    for first in [slot for slot in following if slot in times]:
        untimed = []
        slot: str | None = following.pop(first)
        while slot is not None and slot not in times:
            untimed.append(slot)
            slot = following.pop(slot, None)
        if slot is not None:
            for place, between in enumerate(untimed, 1):
                times[between] = times[first] + (times[slot] - times[first]) * place / (len(untimed) + 1)


def _vocabularies(root: Element, names: dict[str, str]) -> dict[str | None, list[LabelClass]]:
    """The classes of each linguistic type."""
    classes = {
        vocabulary.get("CV_ID"): [
            LabelClass(names.get(value.text, value.text), definition=value.get("DESCRIPTION", ""))
            for entry in vocabulary.iterfind("CV_ENTRY_ML")
            if (value := entry.find("CVE_VALUE")) is not None and value.text
        ]
        for vocabulary in root.iterfind("CONTROLLED_VOCABULARY")
    }
    return {
        kind.get("LINGUISTIC_TYPE_ID"): classes.get(kind.get("CONTROLLED_VOCABULARY_REF"), [])
        for kind in root.iterfind("LINGUISTIC_TYPE")
    }
