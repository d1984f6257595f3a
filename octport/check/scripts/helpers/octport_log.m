function result = octport_log (name, item)
  % Append an item to the log of this name. With an empty name, the item is a command.
  % All logs share one list that doubles, since a cell inside a struct is copied on every write.
  persistent items = cell (2, 64);
  persistent item_count = 0;
  persistent lengths = struct ();
  persistent suspend_depth = 0;
  persistent remaining_bytes = 2^28;
  if (name)
    if (! suspend_depth && (remaining_bytes -= sizeof (item)) >= 0)
      if (++item_count > columns (items))
        items{2, 2 * item_count} = [];
      end
      items{1, item_count} = name;
      items{2, item_count} = item;
      if (isfield (lengths, name))
        lengths.(name)++;
      else
        lengths.(name) = 1;
      end
    end
    return;
  end
  mlock ();
  switch (item)
    case "lengths"
      result = lengths;
    case "all"
      result = struct ();
      for [unused, name] = lengths
        result.(name) = items(2, strcmp (items(1, :), name));
      end
    case "is_suspended"
      result = suspend_depth > 0;
    case "resume"
      suspend_depth = 0;
    otherwise
      suspend_depth += item;
  end
end
