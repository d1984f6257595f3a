function result = octport_trace (name, target, arg_count, count, parameters, results)
  % The prologue of each user function. To observe the end of a call, it makes the call itself,
  % assigns the outputs in its caller, and returns true, on which the caller returns.
  persistent calls = {};
  persistent stack = 0;  % the entries of the calls under way
  persistent active = {};
  persistent usage = struct ();  % by name: calls, and bytes stored
  persistent entering = "";
  persistent settings = octport_settings ();
  persistent perturbation = settings.perturbation;
  persistent pending_count = numel (settings.repeated_calls);
  result = false;
  if (nargin < 2)
    mlock ();
    if (nargin == 0)
      result = calls;
    elseif (strcmp (name, "perturbation"))
      result = perturbation;
    elseif (strcmp (name, "open"))
      calls{end+1} = 0;
      stack(end+1) = numel (calls);
    else
      stack(end) = [];
    end
    return;
  elseif (strcmp (entering, name))
    entering = "";
    return;
  elseif (any (strcmp (active, name)))
    return;
  elseif (! isfield (usage, name))
    usage.(name) = [0, 0];
  end
  ordinal = usage.(name)(1) + 1;
  % Repetitions multiply the number of inner calls.
  limit = settings.max_calls / (1 + 3 * (perturbation && pending_count));
  if (ordinal > limit || usage.(name)(2) > 2^26)
    octport_set_disabled (name, true);
    return;
  end
  args = evalin ("caller", ["{", parameters{1:min(arg_count, end)}, "}"]);
  callers = dbstack (2);
  is_repeated = pending_count && ! perturbation ...
                && any (strcmp (settings.repeated_calls, sprintf ("%s:%d", name, ordinal)));
  active{end+1} = name;
  invoke = "try, [outputs{1:count}] = target(call_args{:}); catch failure, end";
  if (is_repeated)
    saved = {usage, cputime ()};
    min_repetitions = settings.min_repetitions;
  end

  % A selected call is first made a few times on perturbed arguments, and then for real.
  for repetition = [1:(is_repeated * settings.max_repetitions), 0]
    call_args = args;
    if (repetition && repetition > min_repetitions && cputime () - saved{2} > settings.repetition_seconds)
      continue;
    elseif (repetition)
      [call_args, is_changed] = octport_perturb (args, repetition);
      if (! is_changed && min_repetitions == 1)
        min_repetitions = 2;  % the second perturbation changes what the first does not
        continue;
      end
      perturbation = repetition;
      octport_log ("", 1);
      usage = octport_reset_usage (usage);
      octport_state ("save");
    end
    calls{end+1} = 0;
    stack(end+1) = numel (calls);
    outputs = {};
    failure = 0;
    entering = name;
    printed = evalc (invoke);
    entering = "";
    entry = stack(end);
    stack(end) = [];
    [stored_args, is_omitted] = octport_omit_large (call_args, ordinal <= 2 && ! perturbation);
    if (isnumeric (failure))
      calls{entry} = {name, ordinal, stack(end), repetition, count, stored_args, is_omitted, outputs, printed, ...
                      callers(1).file, callers(1).line, octport_log("", "lengths")};
    end
    if (repetition)
      perturbation = 0;
      octport_log ("", -1);
      octport_state ("restore");
      octport_reset_usage (usage);
      usage = saved{1};
    end
  end

  active(end) = [];
  usage.(name) += [1, sizeof(outputs) + (ordinal > 2) * sizeof(stored_args) + numel(printed)];
  printf ("%s", printed);
  if (! isnumeric (failure))
    rethrow (failure);
  elseif (is_repeated && --pending_count == 0)
    error ("octport:finished", "every selected call has been repeated");
  elseif (perturbation)
    outputs = octport_perturb (outputs, perturbation);
  end
  for k = 1:numel (outputs)
    try  % fails for an output that the function left unset, which stays unset
      assignin ("caller", results{k}, outputs{k});
    end
  end
  result = true;
end

function usage = octport_reset_usage (usage)
  % Trace every function again: perturbing their outputs reaches inside a repeated call.
  for [unused, name] = usage
    octport_set_disabled (name, []);
    usage.(name) = [0, 0];
  end
end

function octport_set_disabled (name, is_disabled)
  % The flag that each function tests saved it calls here.
  eval (sprintf ("global octport_off_%s; octport_off_%s = is_disabled;", name, name));
end

function [args, is_omitted] = octport_omit_large (args, is_sample)
  % Large values, and handles that may hold them, are stored for the first calls only.
  % A large array is replaced by every 1009th entry.
  is_omitted = false (size (args));
  if (is_sample && sizeof (args) < 2^26)
    return;
  end
  is_omitted = cellfun ("isclass", args, "function_handle");
  if (sizeof (args) > 2^19)
    is_omitted |= cellfun (@(x) sizeof (x), args) > 2^19;
  end
  for k = find (is_omitted)
    if (isfloat (args{k}))
      args{k} = args{k}(1:1009:end);
    else
      args{k} = "";
    end
  end
end
