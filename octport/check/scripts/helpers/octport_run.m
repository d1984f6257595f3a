function run = octport_run ()
  % Run a script in the base workspace, and return all that was observed.
  rand ("state", 1);
  randn ("state", 1);
  rande ("state", 1);
  run.failure = 0;
  % The first call locks each of these, so that "clear all" leaves them alone.
  octport_trace ();
  octport_log_step ();
  octport_log ("", "resume");
  try
    evalin ("base", "builtin ('source', octport_settings ().script);");
  catch err
    if (! strcmp (err.identifier, "octport:finished"))
      run.failure = octport_failure (err);
    end
  end
  run.seconds = cputime ();
  fclose ("all");
  octport_log ("", "resume");
  octport_snapshot ("end", false);
  run.variables = struct ();
  for name = evalin ("base", "builtin ('who')").'
    if (! strncmp (name{1}, "octport_", 8))
      run.variables.(name{1}) = evalin ("base", ["{", name{1}, "}"]){1};
    end
  end
  run.steps = octport_log_step ();
  run.calls = octport_trace ();
  run.logs = octport_log ("", "all");
  for name = {"rand", "randn", "rande"}
    if (isfield (run.logs, name{1}))
      draws = run.logs.(name{1});
      run.logs.(name{1}) = {vertcat(draws{:}), cellfun("numel", draws)};
    end
  end
end
