"""Values that Octave cannot save as they are, and so travel as structs with a tag."""

from collections.abc import Callable
from typing import Any

from octport.runtime import builtin_index
from octport.runtime.calls import Handle, handle_text
from octport.runtime.errors import OctaveError
from octport.runtime.values import Object, Struct, Value

TAG = "octport_tag"
Caller = Callable[..., Value]


class FunctionHandle(Handle):
    """An Octave function handle: `FunctionHandle("@(x) a * x", a=2)`, or one that Octave returned.

    It can be passed to any session. One that Octave returned can be called while that session is
    open. `captured` holds the variables of an anonymous function.
    """

    def __init__(self, text: str, /, **captured: Value) -> None:
        super().__init__(self._call, text)
        self.captured = captured
        self.key = ""  # where the Octave that made it keeps the original
        self.caller: Caller | None = None

    def _call(self, *args: Value, nargout: int = 1) -> Value:
        if self.caller is None:
            raise OctaveError(f"{self.text} belongs to no session: use octave.feval(handle, ...)")
        return self.caller("feval", self, *args, nargout=nargout)

    def __reduce__(self) -> tuple[Any, ...]:
        return FunctionHandle, (self.text,), {"captured": self.captured}

    def __repr__(self) -> str:
        return f"FunctionHandle({self.text!r})"


class Opaque(Object):
    """An Octave object with no Python form. It can be passed back to the session that made it."""

    def __init__(self, class_name: str, key: str) -> None:
        self.class_name, self.key = class_name, key

    def __repr__(self) -> str:
        return f"<Octave {self.class_name}>"


def to_tagged(value: Value) -> dict[str, Value] | None:
    """The fields of the struct that stands for `value`, or None if it travels as it is."""
    if isinstance(value, Opaque):
        return {TAG: "object", "key": value.key, "class_name": value.class_name}
    if isinstance(value, OctaveError):
        return {TAG: "error", "message": value.message, "identifier": value.identifier}
    if isinstance(value, Object):
        if value.class_name != "containers.Map":
            raise TypeError(f"a {value.class_name} cannot be sent to Octave")
        keys, values = (builtin_index.get_attribute(name)(value) for name in ("keys", "values"))
        types = {name: value.get_field(name) for name in ("KeyType", "ValueType")}
        return {TAG: "map", "keys": keys, "values": values, **types}
    if isinstance(value, float) or not callable(value):  # `oc.pi` is both
        return None
    if isinstance(value, FunctionHandle):
        text, key, captured = value.text, value.key, value.captured
    else:
        text, key, captured = _text_of(value), "", {}
    return {TAG: "handle", "text": text, "key": key, "captured": Struct(**captured)}


def _text_of(function: Callable[..., Any]) -> str:
    ours = getattr(function, "__module__", "").startswith(("octport.runtime", "octport.builtins"))
    if not (ours or getattr(function, "is_port", False)):
        raise TypeError(
            "Octave cannot call a Python function: pass octave.handle('@(x) ...') instead"
        )
    return handle_text(function)


def from_tagged(fields: dict[str, Value], caller: Caller | None) -> Value:
    match fields[TAG]:
        case "handle":
            handle = FunctionHandle(fields["text"], **vars(fields["captured"]))
            handle.key, handle.caller = fields["key"], caller
            return handle
        case "error":
            return OctaveError(fields["message"], fields["identifier"])
        case "map":
            options = [item for name in ("KeyType", "ValueType") for item in (name, fields[name])]
            table = builtin_index.get_attribute("containers.Map")(*options)
            for key, item in zip(fields["keys"].flat, fields["values"].flat, strict=True):
                table.set_item((key,), item)
            return table
    return Opaque(fields["class_name"], fields["key"])
