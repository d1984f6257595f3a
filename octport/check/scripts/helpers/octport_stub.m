function outputs = octport_stub (kind, name, count, args)
  % The stub of the function `name`. Octave's own functions still get the original.
  settings = octport_settings ();
  stack = dbstack (2);
  outputs = {};
  if (! isempty (stack) && octport_is_library (stack(1).file) && ! strcmp (kind, "input"))
    if (! strcmp (name, "drawnow"))
      [outputs{1:count}] = settings.originals.(name)(args{:});
    end
    return;
  end
  switch (kind)
    case "random"
      outputs = octport_call_unlogged (settings.originals.(name), count, args);
      octport_log (name, {args, outputs{:}});
    case "seed"
      outputs = octport_call_unlogged (settings.originals.(name), count, args);
      if (! isempty (args))
        octport_log ("seed", args);
      end
    case "clock"
      outputs = octport_read_clock (settings, name, count, args);
    case "solver"
      outputs = octport_solve (settings.originals.(name), name, count, args, stack);
    case "input"
      outputs = {octport_answer_input(settings.answers, args{:})};
    case "snapshot"
      octport_snapshot (name, strcmp (name, "pause") && isempty (args));
      if (! any (strcmp (name, {"pause", "drawnow"})))
        [outputs{1:count}] = settings.originals.(name)(args{:});
      end
    case "figure_file"
      octport_snapshot (name, false);
      octport_write_figure_file (name, args(cellfun ("isclass", args, "char")));
    case "exit"
      error ("octport:finished", "the script has finished");
  end
end

function outputs = octport_read_clock (settings, name, count, args)
  % A later run gets the baseline run's readings.
  counts = octport_log ("", "lengths");
  index = 1;
  if (isfield (counts, name))
    index += counts.(name);
  end
  has_reading = isfield (settings.readings, name) && index <= numel (settings.readings.(name));
  if (! (has_reading && strcmp (name, "toc")))  % which rejects the ID of another run's tic
    outputs = octport_call_unlogged (settings.originals.(name), max (count, ! strcmp (name, "tic")), args);
  end
  if (has_reading)
    outputs = settings.readings.(name){index};
  elseif (strcmp (name, "clock"))  % CLOCK_STEP
    outputs{1}(6) = floor (outputs{1}(6) * 2^16) / 2^16;
  end
  octport_log (name, outputs);
  octport_log ("order", name);
  if (count == 0 && strcmp (name, "toc"))
    printf ("Elapsed time is %g seconds.\n", outputs{1});
    outputs = {};
  end
end

function value = octport_answer_input (answers, prompt, as_text)
  persistent call_count = 0;
  mlock ();
  if (++call_count > 200)
    error ("the script keeps asking for input");
  end
  printf ("%s", prompt);
  choices = answers{1 + (nargin > 2)};
  value = choices{mod(call_count - 1, numel(choices)) + 1};
  octport_log ("input", value);
  if (nargin < 3)
    value = evalin ("base", ["{", value, "}"]);
    value = [value, {[]}]{1};
  end
end

function octport_write_figure_file (name, args)
  % Drawing is slow and its pixels are not compared, so an empty file represents the figure.
  options = strncmp (args, "-", 1);
  files = args(! options);
  formats = [regexprep(args(strncmp(args, "-d", 2)), "^-d", ""), files(2:end), {"pdf"}];
  if (! isempty (files))
    file = files{1};
    if (isempty (regexp (file, "\\.\\w+$")))
      file = [file, ".", formats{1}];
    end
    octport_authorize (name, {file});
    handle = fopen (file, "w");
    if (handle < 0)
      error ("%s: cannot open %s for writing", name, file);
    end
    fclose (handle);
    octport_log ("figure_file", canonicalize_file_name (file));
  end
end
