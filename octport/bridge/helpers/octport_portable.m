function value = octport_portable (value, keep)
  % The value in the few types that Python reads: full arrays, cells and structs.
  % With keep, handles and objects can be passed back as they are.
  if (isnumeric (value) || islogical (value))
    value = full (value);
  elseif (iscell (value))
    plain = cellfun ("isnumeric", value) | cellfun ("islogical", value);
    value(plain) = cellfun (@(x) full (x), value(plain), "UniformOutput", false);
    for k = find (! (plain | cellfun ("isclass", value, "char"))(:)).'
      value{k} = octport_portable (value{k}, keep);
    end
  elseif (isstruct (value))
    if (numfields (value) > 0 && numel (value) > 0)
      contents = octport_portable (struct2cell (value), keep);
      value = reshape (cell2struct (contents, __fieldnames__ (value), 1), size (value));
    end
  elseif (! ischar (value))
    value = octport_tagged (value, keep);
  end
end

function tagged = octport_tagged (value, keep)
  key = "";
  if (keep)
    key = octport_kept ("", value);
  end
  switch (class (value))
    case "function_handle"
      about = functions (value);
      captured = struct ();
      if (isfield (about, "workspace") && strcmp (about.type, "anonymous"))
        captured = octport_portable (about.workspace{1}, keep);
      end
      tagged = struct ("octport_tag", "handle", "text", func2str (value), "captured", captured);
    case "inline"
      text = sprintf ("@(%s) %s", strjoin(argnames(value)(:).', ", "), formula(value));
      tagged = struct ("octport_tag", "handle", "text", text, "captured", struct ());
    case "containers.Map"
      tagged = struct ("octport_tag", "map", "KeyType", value.KeyType, "ValueType", value.ValueType);
      tagged.keys = octport_portable (value.keys(), keep);
      tagged.values = octport_portable (value.values(), keep);
    case "MException"
      tagged = struct ("octport_tag", "error", "message", value.message);
      tagged.identifier = value.identifier;
    otherwise
      tagged = struct ("octport_tag", "object", "class_name", class (value));
  end
  tagged.key = key;
end
