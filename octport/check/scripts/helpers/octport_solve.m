function outputs = octport_solve (solver, name, count, args, stack)
  % Call a library solver, and log its result with a few evaluations of the user's function.
  if (octport_log ("", "is_suspended") || numel (args) < 2)
    octport_sample_objective ("nested");
    outputs = octport_call_unlogged (solver, count, args);
    return;
  end
  original_args = args;
  if (ischar (args{1}) && isvarname (args{1}))
    args{1} = str2func (args{1});
  end
  if (is_function_handle (args{1}))
    target = args{1};
    args{1} = @(varargin) octport_sample_objective (target, varargin{:});
  end
  octport_sample_objective ("start");
  % The solver chooses the calls from here, so their parent is an entry that no port replays.
  octport_trace ("open");
  unwind_protect
    printed = evalc ("outputs = octport_call_unlogged (solver, count, args);");
  unwind_protect_cleanup
    octport_trace ("close");
  end
  printf ("%s", printed);
  [samples, is_nested] = octport_sample_objective ("end");
  entry = struct ("args", {original_args(2:end)}, "outputs", {outputs}, "printed", printed);
  entry.samples = samples;
  entry.is_nested = is_nested;
  entry.file = stack(1).file;
  entry.line = stack(1).line;
  octport_log (name, entry);
  octport_log ("order", name);
end
