"""Times and amounts in words."""

from datetime import datetime, timedelta


def timecode(seconds: float, decimals: int = 3) -> str:
    """Such as 02:07.400, or 1:02:07.400."""
    whole, fraction = divmod(round(max(seconds, 0) * 10**decimals), 10**decimals)
    hours, minutes = divmod(whole // 60, 60)
    text = f"{hours}:" * (hours > 0) + f"{minutes:02}:{whole % 60:02}"
    return f"{text}.{fraction:0{decimals}}" if decimals else text


def length(seconds: float) -> str:
    """Such as 4.2 s, 3 min 20 s, or 2 h 05 min."""
    if seconds < 59.5:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest:02} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60:02} min"


def percent(share: float) -> str:
    """Never 0% for something, nor 100% for less than all."""
    return "<1%" if 0 < share < 0.01 else f"{min(share, 0.99) if share < 1 else 1:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clock_time(started: str | None, seconds: float) -> str:
    """The time of day that many seconds into a video, or "" if its start is unknown."""
    return f"{datetime.fromisoformat(started) + timedelta(seconds=seconds):%H:%M:%S}" if started else ""
