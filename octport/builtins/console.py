"""The keyboard and the terminal."""

import math
import os
import sys
import time

import numpy as np
lazy import click
lazy from rich.console import Console

from octport.builtins.effects import UNKNOWN_EFFECTS, Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, never_returns, no_value, queryable_setting, returns
from octport.builtins.rules.text import user_input
from octport.runtime import builtin_index, output
from octport.runtime.calls import call
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.strings import texts_of
from octport.runtime.values import Value, to_float, to_text
from octport.types import value_type as t

_switches = {"pause": True, "page_screen_output": False, "page_output_immediately": False}


def _is_interactive() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


@builtin(type_rule=user_input, effects=UNKNOWN_EFFECTS | Effect.READS_VARIABLES)
def input_(prompt: Value, as_text: Value = None, *, nargout: int = 1) -> Value:
    """Ask for a line, and evaluate it unless `"s"` is given."""
    output.write(to_text(prompt, "input"))
    sys.stdout.flush()
    try:
        answer = input()  # which notebooks replace, and which keeps figure windows alive
    except EOFError:
        raise OctaveError("input: reading user-input failed!") from None
    if as_text is not None:
        return answer
    if not answer.strip():
        return np.zeros((0, 0))
    return call(builtin_index.get_attribute("eval"), answer, nargout=max(1, nargout))


@builtin(type_rule=queryable_setting, effects=Effect.STATE | Effect.CONSOLE)
def pause(seconds: Value = None, *, nargout: int = 0) -> Value:
    """Wait for some seconds or for Enter; off a terminal, go on at once."""
    if isinstance(seconds, str):
        earlier = "on" if _switches["pause"] else "off"
        if seconds not in ("on", "off", "query"):
            raise OctaveError('pause: first argument must be "query", "on" or "off"')
        if seconds != "query":
            _switches["pause"] = seconds == "on"
        return earlier if nargout or seconds == "query" else None
    delay = math.inf if seconds is None else to_float(seconds, "pause")
    if not _switches["pause"] or not delay > 0 or not _is_interactive():
        return None
    sys.stdout.flush()
    if wait := getattr(sys.modules.get("octport.runtime.figures"), "wait", None):
        wait(None if math.isinf(delay) else delay)
    elif math.isinf(delay):
        sys.stdin.readline()
    else:
        time.sleep(delay)
    return None


@builtin(type_rule=dynamic, effects=Effect.CONSOLE | Effect.STATE)
def kbhit(no_wait: Value = None) -> Value:
    """Read one key."""
    sys.stdout.flush()
    if not _is_interactive():
        return "" if no_wait is not None else sys.stdin.read(1)
    if no_wait is not None:
        raise NotSupported("kbhit without waiting")
    return click.getchar()


@builtin(type_rule=never_returns, effects=Effect.CONSOLE)
def keyboard(prompt: Value = None) -> None:
    """Octave's debugging prompt, which a port does not have."""
    raise NotSupported("keyboard", "put breakpoint() in the port")


@builtin("home", type_rule=no_value, effects=Effect.CONSOLE | Effect.STATE)
def clc() -> None:
    """Clear the terminal; off a terminal, do nothing."""
    if not sys.stdout.isatty():
        return
    if os.name == "nt":
        Console().clear()
    else:
        output.write("\033[H\033[2J")


@builtin(type_rule=no_value, effects=Effect.CONSOLE | Effect.STATE)
def beep() -> None:
    """Ring the terminal's bell."""
    output.write("\a")


def _switch(name: str, value: Value, nargout: int) -> Value:
    earlier = _switches[name]
    if value is not None:
        _switches[name] = bool(to_float(value, name))
    return earlier if nargout or value is None else None


@builtin(type_rule=no_value, effects=Effect.CONSOLE | Effect.STATE)
def more(state: Value = None) -> None:
    """Turn paging on or off; a port's output is never paged."""
    if state is not None and to_text(state, "more") not in ("on", "off"):
        raise OctaveError('more: argument must be "on" or "off"')
    _switches["page_screen_output"] = (
        state == "on" if state else not _switches["page_screen_output"]
    )


@builtin(type_rule=dynamic, effects=Effect.CONSOLE | Effect.STATE)
def page_screen_output(value: Value = None, scope: Value = None, *, nargout: int = 0) -> Value:
    """Get or set the paging setting; a port's output is never paged."""
    return _switch("page_screen_output", value, nargout)


@builtin(type_rule=dynamic, effects=Effect.CONSOLE | Effect.STATE)
def page_output_immediately(value: Value = None, scope: Value = None, *, nargout: int = 0) -> Value:
    """Get or set the pager's buffering setting; a port's output is never paged."""
    return _switch("page_output_immediately", value, nargout)


class _Diary:
    """Standard output, copied to a file."""

    path = "diary"

    def __init__(self) -> None:
        try:
            self.file = open(self.path, "a", 1, "utf-8", "surrogateescape")  # noqa: SIM115
        except OSError as error:
            raise OctaveError(f"diary: can't open file '{self.path}': {error.strerror}") from None
        self.screen = sys.stdout

    def write(self, text: str) -> int:
        self.file.write(text)
        return self.screen.write(text)

    def flush(self) -> None:
        self.file.flush()
        self.screen.flush()

    def __getattr__(self, name: str) -> Value:
        return getattr(self.screen, name)


@builtin(type_rule=no_value, effects=Effect.CONSOLE | Effect.STATE)
def diary(what: Value = None) -> None:
    """Copy output to a file: `diary NAME`, `diary on` or `diary off`."""
    current: Value = sys.stdout
    if was_on := isinstance(current, _Diary):
        current.file.close()
        sys.stdout = current.screen
    word = ("off" if was_on else "on") if what is None else to_text(what, "diary")
    if word not in ("on", "off"):
        _Diary.path = os.path.expanduser(word)
    if word != "off":
        sys.stdout = _Diary()


@builtin(type_rule=returns(t.NUMBER), effects=Effect.CONSOLE | Effect.STATE)
def menu(title: Value, *choices: Value) -> Value:
    """List some choices, and ask for the number of one."""
    texts = [text for choice in choices for text in texts_of(choice, "menu")]
    if not texts:
        raise OctaveError("Invalid call to menu", "Octave:invalid-fun-call")
    lines = [f"  [{number:2}] {text}\n" for number, text in enumerate(texts, 1)]
    while True:
        output.write(f"{to_text(title, 'menu')}\n{''.join(lines)}\n")
        answer = input_("Select a number: ", "s").strip()
        if answer.isdecimal() and 1 <= int(answer) <= len(texts):
            return np.float64(int(answer))
        output.write("\nerror: input invalid or out of range\n\n")


@builtin(type_rule=returns(t.BOOLEAN), effects=Effect.CONSOLE | Effect.STATE)
def yes_or_no(prompt: Value = "") -> Value:
    """Ask a question until the answer is yes or no."""
    question = f"{to_text(prompt, 'yes_or_no')}(yes or no) "
    while (answer := input_(question, "s")) not in ("yes", "no"):
        sys.stderr.write("Please answer yes or no.\n")
    return answer == "yes"


@builtin(type_rule=no_value, effects=Effect.CONSOLE | Effect.STATE)
def echo(*options: Value) -> None:
    """Accept `echo off`; a port cannot show its Octave statements as they run."""
    if not options or to_text(options[0], "echo") != "off":
        raise NotSupported("echo on", "remove it")


@builtin(type_rule=no_value, effects=Effect.CONSOLE | Effect.STATE)
def history(*options: Value) -> None:
    """Accept `history -c`: a port has no command history, so it is clear already."""
    if [to_text(option, "history") for option in options] != ["-c"]:
        raise NotSupported("history, other than history -c,", "a port has no command history")


def _dialog(kind: str, message: Value, title: Value, nargout: int) -> Value:
    """What Octave does in place of a dialog when it has no window system."""
    if nargout:
        raise NotSupported("the handle of a dialog", "the message is printed instead")
    lines = "\n\t".join(texts_of(message, "msgbox"))
    output.write(f"\n{kind}:\t{to_text(title, 'msgbox')}\n\t{lines}\n\n")


@builtin(type_rule=dynamic, effects=Effect.CONSOLE | Effect.STATE)
def msgbox(message: Value, title: Value = "", *, nargout: int = 0) -> Value:
    """Print a message under a title."""
    return _dialog("NONE", message, title, nargout)


@builtin(type_rule=dynamic, effects=Effect.CONSOLE | Effect.STATE)
def warndlg(message: Value, title: Value = "Warning Dialog", *, nargout: int = 0) -> Value:
    """Print a warning under a title."""
    return _dialog("WARN", message, title, nargout)


@builtin(type_rule=dynamic, effects=Effect.CONSOLE | Effect.STATE)
def errordlg(message: Value, title: Value = "Error Dialog", *, nargout: int = 0) -> Value:
    """Print an error message under a title."""
    return _dialog("ERROR", message, title, nargout)


@builtin(type_rule=dynamic, effects=Effect.CONSOLE | Effect.STATE)
def helpdlg(message: Value, title: Value = "Help Dialog", *, nargout: int = 0) -> Value:
    """Print help under a title."""
    return _dialog("HELP", message, title, nargout)
