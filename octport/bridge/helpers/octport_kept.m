function result = octport_kept (key, value)
  % Keep a value for this Octave's life and give its key; or, given a key, {value} or {}.
  persistent values = {};
  persistent owner = sprintf ("%d-%.6f:", getpid (), time ());
  mlock ();
  if (nargin == 2)
    values{end+1} = value;
    result = sprintf ("%s%d", owner, numel (values));
  elseif (strncmp (key, owner, numel (owner)))
    result = values(str2double (key(numel (owner) + 1:end)));
  else
    result = {};
  end
end
