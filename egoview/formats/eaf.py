"""Reading ELAN's annotation format. A tier is a track, or a modifier of the tier that it is associated with."""

import re
from collections import defaultdict
from dataclasses import replace
from xml.etree.ElementTree import Element

from egoview.formats.drafts import CHECKSUM
from egoview.formats.eaf_writing import ASSOCIATION, FINGERPRINT, PROPERTY
from egoview.formats.loading import parse_json
from egoview.formats.model import LabelFile, Playback, Played, Row, Unreadable
from egoview.formats.schemes import as_modifier
from egoview.formats.values import as_fingerprint, as_number, as_source, as_text, unmarked
from egoview.labels import LabelClass, Modifier, Span

_NOTES = re.compile(r"(?<![a-z])(note|comment|remark)s?(?![a-z])", re.IGNORECASE)
_LONGEST_VALUE = 60


def read(root: Element) -> LabelFile:
    if root.tag != "ANNOTATION_DOCUMENT":
        raise Unreadable("it is XML, but not an ELAN file")
    if any(header.get("TIME_UNITS", "milliseconds") != "milliseconds" for header in root.iterfind("HEADER")):
        raise Unreadable("its times are not in milliseconds")
    ours = parse_json(root.findtext(f"HEADER/PROPERTY[@NAME='{PROPERTY}']") or "{}")
    names = {written: as_text(name) for written, name in ours.get("names", {}).items()}
    fingerprint = as_fingerprint(root.findtext(f"HEADER/PROPERTY[@NAME='{FINGERPRINT}']"))
    media, origin, playback = _media(root, as_text(ours.get("video")), bool(fingerprint))
    spans = _spans(root)
    vocabularies = _vocabularies(root, names)

    roles = {kind: (as_text(role), as_text(name)) for kind, (role, name) in ours.get("types", {}).items()}

    found = LabelFile("eaf")
    found.modifiers = {as_text(track): list(map(as_modifier, own)) for track, own in ours.get("modifiers", {}).items()}
    rows: dict[str, Row] = {}
    details: list[tuple[Element, str, str]] = []
    associated = {kind.get("LINGUISTIC_TYPE_ID") for kind in root.iterfind(f"*[@CONSTRAINTS='{ASSOCIATION}']")}
    dependents: dict[str, list[LabelClass]] = {}
    for tier in root.iterfind("TIER"):
        name, kind = tier.attrib["TIER_ID"], tier.get("LINGUISTIC_TYPE_REF")
        role, about = roles.get(kind, ("", ""))
        if role not in ("", "points"):
            details += [(annotation, role, about) for annotation in tier.iter("REF_ANNOTATION")]
            continue
        track, source = about or names.get(name, name), as_source(None)
        if "types" not in ours:
            track, source = unmarked(track)
        classes = vocabularies.get(kind, [])
        if dependent := kind in associated and bool(tier.get("PARENT_REF")):
            dependents[name], found.on_request[track] = classes, []
            use = _role_of(name, tier, classes)
            details += [(annotation, use, name) for annotation in tier.iter("REF_ANNOTATION")]
        else:
            found.classes.setdefault(track, []).extend(replace(c, kind="point") if role else c for c in classes)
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
            row.attributes, row.fingerprint, row.point = dict(attributes), fingerprint, bool(role)
            row.playback = playback
            if dependent:
                found.on_request[track].append(row)
            else:
                found.add(row)
                rows[annotation.attrib["ANNOTATION_ID"]] = row
        if blank and not dependent:
            found.remarks.append(f"tier {name} has annotations without text ({blank}), which take the tier's name")
    _read_details(details, rows, names)
    for track, name in dict.fromkeys((row.track, name) for row in found.rows for name in row.modifiers):
        if name in dependents:
            found.modifiers.setdefault(track, []).append(Modifier(name, tuple(c.name for c in dependents[name])))
    return found


def _role_of(name: str, tier: Element, vocabulary: list[LabelClass]) -> str:
    """What another's dependent tier holds. Free text, such as a translation, is no list of values."""
    if _NOTES.search(name) and not vocabulary:
        return "note"
    wordy = any(len(value.text or "") > _LONGEST_VALUE for value in tier.iter("ANNOTATION_VALUE"))
    return "attribute" if wordy and not vocabulary else "modifier"


def _read_details(details: list[tuple[Element, str, str]], rows: dict[str, Row], names: dict[str, str]) -> None:
    """Give each row its dependent annotations, and those that depend on them in turn."""
    children: dict[str, list[tuple[Element, str, str]]] = defaultdict(list)
    for detail in details:
        children[detail[0].attrib["ANNOTATION_REF"]].append(detail)
    waiting = list(rows.items())
    while waiting:
        parent, row = waiting.pop()
        for annotation, role, about in children.pop(parent, ()):
            waiting.append((annotation.attrib["ANNOTATION_ID"], row))
            if (value := annotation.findtext("ANNOTATION_VALUE", "")).strip():
                _read_detail(row, role, about, names.get(value, value))


def _read_detail(row: Row, role: str, name: str, value: str) -> None:
    if role == "status":
        row.status = value
    elif role == "source":
        row.source, row.checksum = as_source(value.split()[0]), "".join(CHECKSUM.findall(value))
    elif role == "note":
        row.note = "\n".join(filter(None, (row.note, value)))
    elif role == "modifier":
        row.modifiers[name] = value.strip()
    else:
        row.attributes[name] = value


def _media(root: Element, video: str, fingerprinted: bool) -> tuple[tuple[str, ...], float, Playback | None]:
    """The video's name, how many milliseconds into it the annotations' time starts, and any further cameras."""
    linked = sorted(root.iterfind("HEADER/MEDIA_DESCRIPTOR"), key=lambda m: "video" not in m.get("MIME_TYPE", ""))
    files = [media.get("MEDIA_URL") or media.get("RELATIVE_MEDIA_URL", "") for media in linked]
    origins = [as_number(media.get("TIME_ORIGIN", 0), "its header") for media in linked] or [0]
    first = linked[0].attrib if linked else {}
    name = "".join(files[:1] or [header.get("MEDIA_FILE", "") for header in root.iterfind("HEADER")][:1])
    # Someone may have linked another video since the export.
    if video and name.rpartition("/")[2] == video.rpartition("/")[2]:
        # Without a fingerprint, the link says more than the name does about whose video it is.
        name = video if fingerprinted else first.get("RELATIVE_MEDIA_URL") or video
    cameras = zip([name, *files[1:]], origins, strict=True)
    playback = Playback(tuple((Played(file, (origins[0] - origin) / 1000),) for file, origin in cameras))
    return (name,) if name else (), origins[0], playback if files[1:] and not fingerprinted else None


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
            # Until version 2.8 an entry was its value, and since then it holds one for each language.
            for value in (*vocabulary.iterfind("CV_ENTRY"), *vocabulary.iterfind("CV_ENTRY_ML/CVE_VALUE[1]"))
            if value.text
        ]
        for vocabulary in root.iterfind("CONTROLLED_VOCABULARY")
    }
    return {
        kind.get("LINGUISTIC_TYPE_ID"): classes.get(kind.get("CONTROLLED_VOCABULARY_REF"), [])
        for kind in root.iterfind("LINGUISTIC_TYPE")
    }
