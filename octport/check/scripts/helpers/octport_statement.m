function octport_statement (line, names)
  % After a statement of the script: log the variables that it set, and perturb them if the run does.
  perturbation = octport_settings ().perturbation;
  defined = evalin ("caller", "builtin ('who')").';
  for name = defined
    if (isempty (names) || any (strcmp (name{1}, names)))
      value = evalin ("caller", ["{", name{1}, "}"]){1};
      if (line && ! isempty (names))
        is_stored = sizeof (value) <= 2^20 && ! is_function_handle (value);
        octport_log ("statement", {line, name{1}, {value}(is_stored)});
      end
      if (perturbation)
        [value, is_changed] = octport_perturb (value, perturbation);
        if (is_changed)
          assignin ("caller", name{1}, value);
        end
      end
    end
  end
end
