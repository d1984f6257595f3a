function nonce = octport_serve (nonce)
  % Make the calls in the file "request", and add each answer to the reply as soon as it is known.
  persistent directory last_ans;
  mlock ();
  home = pwd ();
  request = load ("request");
  if (isempty (directory))
    directory = request.directory;
    octport_prepare ();
    for [value, name] = request.environment
      setenv (name, value);
    end
    octport_restore_path ();
  end
  unwind_protect
    cd (directory);
    if (! isempty (request.stale))
      clear ("-f", request.stale{:});
      rehash ();
    end
    % oct2py overwrites ans.
    if (isempty (last_ans))
      evalin ("base", "builtin ('clear', 'ans');");
    else
      assignin ("base", "ans", last_ans{1});
    end
    octport_answer (request.calls, [home, "/", nonce, ".reply"]);
    last_ans = evalin ("base", "{ans}", "{}");
    directory = pwd ();
  unwind_protect_cleanup
    cd (home);
  end
end

function octport_prepare ()
  crash_dumps_octave_core (false);
  warning ("on", "quiet");
  warning ("off", "Octave:shadowed-function");
  set (0, "defaultfigurevisible", "off");
  max_recursion_depth (256);  % oct2py raises it, so that runaway recursion can crash
end

function octport_answer (calls, reply)
  known = "";
  dense = @(x) full (x);
  for call = calls
    [name, count, args, tagged] = call{1}{:};
    outputs = {};
    printed = "";
    failure = 0;
    lastwarn ("");
    try
      if (tagged)
        args = octport_revive (args);
      end
      if (count < 0)
        if (! strcmp (name, known))
          declared = octport_declared (name);
          known = name;
        end
        count = declared;
      end
      printed = evalc ("try, outputs = octport_invoke (name, count, args); catch failure, end");
      if (cellfun ("isclass", outputs, "double"))
        outputs = cellfun (dense, outputs, "UniformOutput", false);
      else
        outputs = octport_portable (outputs, true);
      end
    catch failure
    end
    if (! isnumeric (failure))
      outputs = {};
      failure = octport_failure (failure);
    end
    answer = {outputs, printed, failure, lastwarn ()};
    save ("-binary", "-append", reply, "answer");
  end
end

function count = octport_declared (name)
  % Asked for no output, a function still gives its first if it has one.
  try
    count = nargout (name);
  catch
    count = 0;
    return;
  end
  if (count < 0)
    count = max (-count - 1, 1);  % varargout
  end
  if (count > 1 && octport_is_library (functions (str2func (name)).file))
    count = 1;
  end
end
