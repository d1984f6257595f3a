function [value, is_changed] = octport_perturb (value, run)
  % Set the last bit of each inexact double, which moves it by one ulp or not at all.
  % The bit depends on the number alone, so equal numbers stay equal, and runs 1 and 2 (3 and 4 ...)
  % choose opposite bits, so every number moves in one of them. Counts and halves are left alone.
  is_changed = false;
  if (iscell (value))
    for k = 1:numel (value)
      [value{k}, is_item_changed] = octport_perturb (value{k}, run);
      is_changed |= is_item_changed;
    end
  elseif (isstruct (value) && isscalar (value))
    for [item, name] = value
      [value.(name), is_item_changed] = octport_perturb (item, run);
      is_changed |= is_item_changed;
    end
  elseif (strcmp (class (value), "double") && isreal (value) && ! issparse (value) && ! isempty (value))
    if (value(1) < 0 && ishghandle (value(1)))  % a graphics handle is an identifier
      return;
    end
    words = typecast (full (value(:)), "uint32");
    low = double (words(1:2:end));
    pair = ceil (run / 2);
    shift = mod (pair, 2);
    high_bits = floor ((low + shift) / 2);
    new_low = 2 * high_bits - shift + mod (floor (high_bits * sqrt (pair + 0.3)) + run, 2);
    is_changed_entry = new_low != low & mod (low, 2^20) != 0 & new_low >= 0;
    if (any (is_changed_entry))
      words(2 * find (is_changed_entry) - 1) = new_low(is_changed_entry);
      value = reshape (typecast (words, "double"), size (value));
      is_changed = true;
    end
  end
end
