function settings = octport_settings (new_settings)
  % Store or return the settings of this run, with handles to the functions that stubs replace.
  persistent stored;
  mlock ();
  if (nargin)
    stored = new_settings;
    stored.originals = struct ();
    for name = new_settings.stubbed
      % A handle stays with its function file, but looks a built-in function up at each call.
      if (exist (name{1}, "builtin"))
        stored.originals.(name{1}) = @(varargin) builtin (name{1}, varargin{:});
      elseif (exist (name{1}))
        stored.originals.(name{1}) = str2func (name{1});
      end
    end
  else
    settings = stored;
  end
end
