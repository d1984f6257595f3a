function octport_state (command, names)
  % Undo what a repetition of a call does to global and persistent variables and to the generators.
  % Persistent ones can be reached only from inside, so each declaration calls here with its own.
  persistent is_repeating = false;
  persistent saved = struct ();  % by declaration: its values when this repetition first reached it
  persistent pending = struct ();  % the same, from earlier repetitions, and not yet restored
  persistent globals generators;
  mlock ();
  if (nargin == 2)
    if (isfield (pending, command))
      for k = 1:numel (names)
        assignin ("caller", names{k}, pending.(command){k});
      end
      pending = rmfield (pending, command);
    end
    if (is_repeating && ! isfield (saved, command))
      saved.(command) = evalin ("caller", ["{", sprintf("%s,", names{:}), "}"]);
    end
  elseif (strcmp (command, "save"))
    is_repeating = true;
    generators = {rand ("state"), randn ("state"), rande ("state")};
    globals = struct ();
    for name = who ("global").'
      globals.(name{1}) = octport_global (name{1});
    end
  else
    is_repeating = false;
    rand ("state", generators{1});
    randn ("state", generators{2});
    rande ("state", generators{3});
    for [value, name] = globals
      octport_global (name, value);
    end
    for [values, declaration] = saved
      pending.(declaration) = values;
    end
    saved = struct ();
  end
end

function octport_value = octport_global (octport_name, octport_value)
  if (nargin == 1)
    eval (["global ", octport_name, "; octport_value = ", octport_name, ";"]);
  else
    eval (["global ", octport_name, "; ", octport_name, " = octport_value;"]);
  end
end
