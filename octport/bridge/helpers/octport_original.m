function handle = octport_original (name)
  % A handle to the function file of Octave's own that the hook `name` shadows.
  % Without `name`, removes the autoloads that would precede a hook, and remembers their files.
  persistent handles = struct ();
  persistent autoloads = struct ();
  mlock ();
  if (nargin == 0)
    hook_files = readdir (regexprep (mfilename ("fullpath"), "octport_original$", "hooks"));
    for entry = autoload ().'
      if (any (strcmp ([entry.function, ".m"], hook_files)))
        autoloads.(entry.function) = entry.file;
        autoload (entry.function, entry.file, "remove");
      end
    end
    return;
  end
  if (isfield (autoloads, name))
    file = autoloads.(name);
    handles.(name) = @(varargin) octport_call_autoloaded(name, file, varargin{:});
  elseif (! isfield (handles, name))
    files = [file_in_loadpath([name, ".oct"], "all"); file_in_loadpath([name, ".m"], "all")];
    % The current directory precedes the load path, and a handle stays bound to its file.
    % Octave caches what a name means, so it is cleared on both sides.
    previous_directory = pwd ();
    cd (regexprep (files(cellfun (@is_installed, files)){1}, '[^/\\]*$', ""));
    clear ("-f", name);
    handles.(name) = str2func (name);
    cd (previous_directory);
    clear ("-f", name);
  end
  handle = handles.(name);
end

function varargout = octport_call_autoloaded (name, file, varargin)
  % No handle can be bound to an autoloaded function.
  autoload (name, file);
  unwind_protect
    [varargout{1:nargout}] = feval (name, varargin{:});
  unwind_protect_cleanup
    autoload (name, file, "remove");
    clear ("-f", name);
  end
end

function answer = is_installed (file)
  answer = octport_is_library (file) || strcmp (file(end-3:end), ".oct");
end
