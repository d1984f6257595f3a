function value = octport_probe (site, value, left, right)
  % The probes that coverage.py inserts:
  %   (site, op, left, right)   a comparison; returns op (left, right)
  %   (-site, value)            a predicate has returned `value`
  %   (0, command)              "reset", "read", or "save" and "restore" around a `clear`
  % Basic blocks update the globals inline, which is six times as fast as a call.
  global octport_hits;
  persistent operands;  % scalars, measured at the end: a column for each site, left above right
  persistent extremes;  % for each site: the fields of `Distance`, and whether it met a NaN
  if (site > 0)
    value = value(left, right);
    if (octport_hits(site) < 50)  % _MAX_MEASUREMENT_COUNT
      octport_hits(site) += 1;
      if (numel (value) == 1)
        operands{octport_hits(site), site} = left;
        operands{octport_hits(site) + 50, site} = right;
      else
        extremes(:, site) = add_measurement (extremes(:, site), left, right);
      end
    end
  elseif (site < 0)
    if (islogical (value))
      extremes(3, -site) |= any (value(:));
      if (! all (value(:)))
        extremes(2, -site) = 1;
      end
    end
  else
    global octport_budget octport_last_site;
    persistent saved_counters;
    switch (value)
      case "reset"
        mlock ();
        operands = cell (100, numel (octport_hits));
        extremes = repmat ([NaN; NaN; 0; 0; 0], size (octport_hits));
      case "read"
        is_number = cellfun ("isnumeric", operands) | cellfun ("islogical", operands) ...
                    | cellfun ("isclass", operands, "char");
        is_number &= cellfun ("numel", operands) == 1;
        is_other = is_number & ! cellfun ("isclass", operands, "double");
        operands(is_other) = cellfun (@double, operands(is_other), "UniformOutput", false);
        is_pair = is_number(1:50, :) & is_number(51:100, :);
        for column = find (any (is_pair))
          rows = find (is_pair(:, column));
          sides = {[operands{rows, column}], [operands{rows + 50, column}]};
          extremes(:, column) = add_measurement (extremes(:, column), sides{:});
          extremes(4, column) = abs (full (sides{2}(end)));
        end
        value = {octport_budget, octport_last_site, [octport_hits; extremes]};
      case "save"
        saved_counters = {octport_hits, octport_budget, octport_last_site};
      case "restore"
        [octport_hits, octport_budget, octport_last_site] = saved_counters{:};
    end
  end
end

function extremes = add_measurement (extremes, left, right)
  try
    difference = real (full ((double (left) - double (right))(:)));
    extremes = [max([extremes(1); difference(difference < 0)]);
                min([extremes(2); difference(difference > 0)]);
                extremes(3) || any(difference == 0);
                max([0; abs(full(double(right(:))))]);
                extremes(5) || any(difference != difference)];
  end
end
