"""The library's settings table and presets, in Python's names and types."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from types import MappingProxyType

import numpy as np

from . import _native

Value = float | bool | str
File = str | os.PathLike[str]

_TYPES = (float, bool, str)  # in the order of the library's `SettingType`


@dataclass(frozen=True)
class Setting:
    """A number (`float`), a switch (`bool`), or one of `choices` (`str`)."""

    name: str
    """As in a preset file: "max-attenuation"."""
    type: type[Value]
    min: float
    max: float
    default: Value
    unit: str
    description: str
    choices: tuple[str, ...]


def _typed(kind: type[Value], choices: tuple[str, ...], number: float) -> Value:
    return choices[int(number)] if choices else kind(number)


def _read_table() -> Mapping[str, Setting]:
    table = {}
    for name, index, low, high, number, unit, description, names in _native.settings():
        kind, choices = _TYPES[index], tuple(names)
        default = _typed(kind, choices, number)
        setting = Setting(name, kind, low, high, default, unit, description, choices)
        table[name.replace("-", "_")] = setting
    return MappingProxyType(table)


SETTINGS = _read_table()
"""Every setting, by its name as a keyword argument or an attribute."""


def read(stream: "_native.Stream", keyword: str) -> Value:
    setting = SETTINGS[keyword]
    return _typed(setting.type, setting.choices, _native.get(stream, setting.name))


def write(stream: "_native.Stream", keyword: str, value: object) -> None:
    if keyword not in SETTINGS:
        raise TypeError(f"there is no setting {keyword!r}; there are: {', '.join(SETTINGS)}")
    setting = SETTINGS[keyword]
    is_boolean = isinstance(value, bool | np.bool_)
    if isinstance(value, str) or (is_boolean and setting.type is bool):
        text = str(value)
    elif isinstance(value, Real) and not is_boolean:
        text = repr(float(value))
    else:
        raise TypeError(f"{keyword} takes a {setting.type.__name__}, not {value!r}")
    _native.set(stream, setting.name, text)


def presets(file: File | None = None) -> dict[str, str]:
    """Each preset's name and comment: the built-in ones, and those of `file` or else the user's."""
    found = _native.presets(os.fsencode(file or ""))
    return {name: comment.decode(errors="replace") for name, comment in found}
