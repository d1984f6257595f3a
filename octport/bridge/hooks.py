"""The Octave functions that every session replaces, so that it never waits or opens a window."""

_REFUSE = 'function varargout = {0} (varargin)\n  octport_refuse ("{0}");\nend\n'
_PAUSE = 'function state = pause (varargin)\n  if nargout, state = "off"; end\nend\n'
# The handle stays callable while the session's directory is off the load path.
_CHANGE_PATH = """function varargout = {0} (varargin)
  restore_path = @octport_restore_path;
  [varargout{{1:nargout}}] = builtin ("{0}", varargin{{:}});
  if ({1})
    restore_path ();
  end
end
"""
# `figure (n)` shows an existing figure, unless it is given the property "visible".
_FIGURE = """function varargout = figure (varargin)
  [varargout{1:nargout}] = octport_original ("figure") (varargin{:}, "visible", "off");
end
"""

SESSION_HOOKS = {
    **{name: _REFUSE.format(name) for name in ("input", "keyboard", "kbhit", "yes_or_no")},
    **{name: _CHANGE_PATH.format(name, "nargin") for name in ("path", "rmpath")},
    "restoredefaultpath": _CHANGE_PATH.format("restoredefaultpath", "true"),
    "pause": _PAUSE,
    "figure": _FIGURE,
}
