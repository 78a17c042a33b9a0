"""Rewrite the snapshot of public signatures: python -m scripts.public_api. A new name is provisional."""

import importlib
import inspect
from pathlib import Path

SNAPSHOT = Path(__file__).resolve().parents[1] / "tests" / "release" / "public_api.txt"
MODULES = ("", ".processors", ".processors.sinks", ".search", ".testing")
_PLAIN = (type(None), bool, int, float, str, tuple)


def signatures():
    """By dotted name. Annotations are left out, as they print differently from one Python to the next."""
    found = {}
    described = set()
    for module in (importlib.import_module(f"sciwidgets{name}") for name in MODULES):
        for name in sorted(module.__all__):
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            found[path] = _signature(thing)
            if inspect.isclass(thing) and thing not in described:
                described.add(thing)
                found |= {f"{path}.{key}": _signature(member) for key, member in _members(thing)}
    return found


def read_snapshot():
    """The mark and the signature of each name."""
    rows = (line.split(maxsplit=2) for line in SNAPSHOT.read_text(encoding="utf-8").splitlines())
    return {name: (mark, "".join(signature)) for mark, name, *signature in rows}


def _members(cls):
    ours = (base for base in cls.__mro__ if base.__module__.startswith("sciwidgets"))
    names = {name for base in ours for name in vars(base) if not name.startswith("_")}
    return [(name, getattr(cls, name)) for name in sorted(names)]


def _signature(thing):
    if inspect.isclass(thing) and issubclass(thing, BaseException):
        return f"< {', '.join(base.__name__ for base in thing.__bases__)}"
    if not callable(thing) or inspect.isdatadescriptor(thing):
        return ""
    if inspect.isclass(thing) and getattr(thing, "_is_protocol", False):
        return "< Protocol"
    try:
        parameters = inspect.signature(thing).parameters.values()
    except ValueError:
        return ""
    bare = [each.replace(annotation=each.empty, default=_default(each)) for each in parameters]
    prefix = "async " if inspect.iscoroutinefunction(thing) else ""
    return prefix + str(inspect.Signature(bare)).replace("Ellipsis", "...")


def _default(parameter):
    is_plain = parameter.default is parameter.empty or type(parameter.default) in _PLAIN
    return parameter.default if is_plain else ...


if __name__ == "__main__":
    marks = {name: mark for name, (mark, _) in read_snapshot().items()}
    lines = (
        f"{marks.get(name, 'provisional')} {name} {text}".rstrip() for name, text in signatures().items()
    )
    SNAPSHOT.write_text("\n".join(lines) + "\n", encoding="utf-8")
