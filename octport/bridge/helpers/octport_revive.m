function value = octport_revive (value)
  % The inverse of octport_portable.
  if (iscell (value))
    for k = find (cellfun ("isclass", value(:), "cell") | cellfun ("isclass", value(:), "struct")).'
      value{k} = octport_revive (value{k});
    end
  elseif (isstruct (value) && isfield (value, "octport_tag"))
    value = octport_untagged (value);
  elseif (isstruct (value) && numfields (value) > 0 && numel (value) > 0)
    contents = octport_revive (struct2cell (value));
    value = reshape (cell2struct (contents, __fieldnames__ (value), 1), size (value));
  end
end

function value = octport_untagged (tagged)
  if (isfield (tagged, "key") && ! isempty (kept = octport_kept (tagged.key)))
    value = kept{1};
    return;
  end
  switch (tagged.octport_tag)
    case "handle"
      value = octport_handle (regexprep (tagged.text, "^\\s*@?", "@", "emptymatch", "once"), ...
                              octport_revive (tagged.captured));
    case "map"
      value = containers.Map("KeyType", tagged.KeyType, "ValueType", tagged.ValueType);
      items = octport_revive (tagged.values);
      for k = 1:numel (items)
        value(tagged.keys{k}) = items{k};
      end
    case "error"
      value = MException (tagged.identifier, "%s", tagged.message);
    otherwise
      error ("this %s belongs to an Octave that has ended", tagged.class_name);
  end
end

function octport_result = octport_handle (octport_text, octport_captured)
  for [octport_value, octport_name] = octport_captured
    eval ([octport_name, " = octport_value;"]);
  end
  octport_result = eval (octport_text);
end
