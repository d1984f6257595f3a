function failure = octport_failure (err)
  % An error as plain data: each row of the stack is a file of the user's, a line and a name.
  home = regexprep (mfilename ("fullpath"), "octport_failure$", "");
  stack = cell (0, 3);
  for k = 1:numel (err.stack)
    frame = err.stack(k);
    is_helper = strncmp (frame.file, home, numel (home));
    if (frame.line > 0 && ! (isempty (frame.file) || is_helper || octport_is_library (frame.file)))
      stack(end+1, :) = {frame.file, frame.line, frame.name};
    end
  end
  failure = struct ("message", err.message, "identifier", err.identifier, "stack", {stack});
end
