function args = octport_authorize (name, args)
  % Raise an error if calling `name` with `args` could change a file outside the sandbox.
  % Returns the arguments to call it with. Invalid ones are left for the function to reject.
  words = args(cellfun ("isclass", args, "char"));
  paths = {};
  if (isempty (args) && ! any (strcmp (name, {"diary", "print"})))
    return;
  end
  switch (name)
    case "fopen"
      if (numel (words) > 1 && ischar (args{1}) && ! isempty (regexp (words{2}, "[wWaA+]")))
        paths = words(1);
        if (words{2}(1) == "r")  % searches the load path
          paths = [paths, {file_in_loadpath(words{1})}];
        end
      end
    case "save"
      paths = octport_get_save_paths (words);
    case "diary"
      [is_recording, file] = diary ();
      if (isempty (words) && ! is_recording || any (strcmp (words, "on")))
        paths = {file};
      elseif (! any (strcmp (words, "off")))
        paths = words;
      end
    case {"unlink", "rmdir", "mkfifo", "mkstemp", "__magick_write__", "audiowrite"}
      paths = args(1);
    case {"rename", "link", "symlink"}
      paths = words;
    case "__mkdir__"
      paths = {sprintf("%s/", words{:})};
    case "urlwrite"
      paths = [words(2:end), {""}](1);
    case "copyfile"
      paths = [args(2:end), {""}](1);
    case "movefile"
      paths = [octport_expand_patterns(args{1}), [args(2:end), {"."}](1)];
    case {"gzip", "bzip2"}
      paths = args(2:end);  % the output directory; by default, that of each file
      if (isempty (paths))
        paths = octport_expand_patterns (args{1});
      end
    case {"print", "saveas"}
      paths = words(! strncmp (words, "-", 1));
      if (isempty (paths) && ! any (strcmpi (words, "-RGBImage")))
        octport_refuse_operation (name, "command_message", "the printer's spooler");
      end
    case {"cd", "chdir"}
      args{1} = octport_redirect_directory (args{1});
    otherwise
      octport_authorize_command (name, words);
  end
  for path = paths(cellfun ("isclass", paths, "char") & ! cellfun ("isempty", paths))(:).'
    policy = octport_policy ();
    resolved = octport_resolve_path (path{1});
    is_device = ! isempty (regexp (path{1}(path{1} < 128), policy.device_path));
    if (! (is_device || octport_is_under (resolved, policy.writable_directory)))
      octport_refuse_operation (name, "write_message", resolved);
    end
  end
end

function paths = octport_get_save_paths (words)
  % The file is the first word that is neither an option nor the name that follows -struct.
  is_option = strncmp (words, "-", 1) & ! strcmp (words, "-");
  is_struct_name = [false, strcmp(words(1:end-1), "-struct")];
  paths = words(find (! (is_option | is_struct_name), 1));
  paths(strcmp (paths, "-")) = [];
end

function paths = octport_expand_patterns (patterns)
  paths = {};
  if (ischar (patterns) || iscellstr (patterns))
    paths = glob (tilde_expand (patterns)).';
  end
end

function resolved = octport_resolve_path (path)
  % The absolute path without links, of a file that need not exist. Separators are slashes.
  existing = octport_normalize_separators (tilde_expand (path));
  if (! is_absolute_filename (existing))
    existing = [octport_normalize_separators(pwd ()), "/", existing];
  end
  missing = "";
  resolved = canonicalize_file_name (existing);
  while (isempty (resolved) && any (existing == "/"))
    [target, status] = readlink (existing);
    separator = find (existing == "/", 1, "last");
    if (status == 0 && ! is_absolute_filename (target))  % a dangling link
      target = [existing(1:separator), target];
    end
    if (status == 0 && ! strcmp (target, existing))
      resolved = target;
    else
      missing = [existing(separator:end), missing];
      existing = existing(1:separator-1);
      resolved = canonicalize_file_name ([existing, "/"]);
    end
  end
  resolved = octport_normalize_separators (make_absolute_filename ([resolved, missing]));
end

function path = octport_normalize_separators (path)
  path(path == filesep ()) = "/";
end

function answer = octport_is_under (path, directory)
  prefix = [octport_normalize_separators(directory), "/"];
  if (filesep () == "/")
    answer = strncmp ([path, "/"], prefix, numel (prefix));
  else
    answer = strncmpi ([path, "/"], prefix, numel (prefix));
  end
end

function directory = octport_redirect_directory (directory)
  % Octave's own functions, such as `run`, expect to arrive where they asked to go.
  if (! ischar (directory) || ! isempty (octport_get_callers ().library))
    return;
  end
  policy = octport_policy ();
  resolved = octport_resolve_path (directory);
  if (octport_is_under (resolved, policy.original_root)
      && ! octport_is_under (resolved, policy.writable_directory))
    copy = [policy.copied_root, resolved(numel (policy.original_root) + 1:end)];
    if (! isempty (canonicalize_file_name (copy)))
      directory = copy;
    end
  end
end

function octport_authorize_command (name, words)
  % Figures and help texts need programs, and copyfile and movefile have been authorized already.
  for frame = octport_get_callers ().library
    file = octport_normalize_separators (frame{1}.file);
    if (! isempty (regexp (file, "/m/(plot|help)/|/(copyfile|movefile|ls)[.]m$")))
      return;
    end
  end
  command = [words, {""}]{1};
  if (isempty (regexp (command(command < 128), octport_policy ().read_only_command)))
    octport_refuse_operation (name, "command_message", command);
  end
end

function callers = octport_get_callers ()
  % The innermost frame of the user's code, and the library frames that it called, innermost first.
  callers = struct ("file", "", "line", 0, "library", {{}});
  home = regexprep (mfilename ("fullpath"), '[^/\\]+[/\\][^/\\]+$', "");
  for frame = dbstack ().'
    if (octport_is_library (frame.file))
      callers.library{end+1} = frame;
    elseif (frame.line > 0 && ! (isempty (frame.file) || strncmp (frame.file, home, numel (home))))
      callers.file = frame.file;
      callers.line = frame.line;
      break;
    end
  end
end

function octport_refuse_operation (name, template, target)
  % The log outlasts a try block of the user's.
  policy = octport_policy ();
  callers = octport_get_callers ();
  if (! isempty (callers.library))
    name = regexprep (callers.library{end}.name, ">.*", "");
  end
  message = sprintf (policy.(template), target);
  log = fopen (policy.log_file, "a");
  fwrite (log, [name, "\0", message, "\0", callers.file, "\0", sprintf("%d", callers.line), "\0"]);
  fclose (log);
  error ("octport:sandbox", "%s %s", name, message);
end
