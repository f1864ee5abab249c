"""The user's own settings, which hold for every project."""

from pathlib import Path
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QByteArray, QSettings

from egoview.folders import data_folder
from egoview.project import is_project

T = TypeVar("T")
_RECENT = 8


class _Preference(Generic[T]):
    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, settings: QSettings, owner: type) -> T:
        return cast(T, settings.value(self._name, self._default, type(self._default)))

    def __set__(self, settings: QSettings, value: T) -> None:
        settings.setValue(self._name, value)


class Preferences(QSettings):
    coder = _Preference("")
    theme = _Preference("system")
    device = _Preference("auto")
    encoder_folder = _Preference("")
    reaction_seconds = _Preference(0.0)
    muted = _Preference(False)
    folder = _Preference(str(Path.home()))
    """Where file dialogs start."""
    export_format = _Preference("csv")
    _recent: _Preference[list[str]] = _Preference([])

    def layout_of(self, name: str) -> QByteArray:
        return cast(QByteArray, self.value(f"layout/{name}", QByteArray()))

    def keep_layout(self, name: str, state: QByteArray) -> None:
        self.setValue(f"layout/{name}", state)

    @property
    def recent(self) -> list[Path]:
        """Projects that still exist, the latest first."""
        return [Path(path) for path in self._recent if is_project(path)]

    def note_opened(self, project: Path) -> None:
        self._recent = list(dict.fromkeys([str(project), *self._recent]))[:_RECENT]


def preferences() -> Preferences:
    return Preferences(str(data_folder(create=True) / "settings.ini"), QSettings.Format.IniFormat)
