function value = octport_follow (site, value, varargin)
  % The probes that lockstep.py inserts:
  %   (site, value)              an assignment; returns the port's value if it is within rounding
  %   (-site, op, left, right)   a comparison, which rounding may decide; returns op (left, right)
  %   (Inf, matrix)              the operand of a linear solver
  % (0, settings) resets the statistics, and (0) returns them.
  persistent pool tolerance jitter step scale matches loss_step loss_error tie_step;
  if (site < 0)
    [left, right] = varargin{:};
    value = value(left, right);
    try
      difference = abs (left - right);
      if (tie_step <= step || (difference > 1e-6 * scale(-site) & difference <= scale(-site)))
        return;  % the usual case, which must be fast
      end
      magnitude = abs ([left(:); right(:)]);
      scale(-site) = max ([scale(-site); 2 * magnitude(magnitude < 1e300)]);
      is_inexact = mod (real (left) * 1024, 1) | mod (real (right) * 1024, 1);
      if (any ((is_inexact & difference <= tolerance * scale(-site))(:)))
        tie_step = step;
      end
    end
    return;
  elseif (site == 0)
    if (nargin == 1)
      value = {tie_step, [matches; loss_step; loss_error]};
    else
      mlock ();
      [pool, tolerance, jitter, site_count] = value{:};
      step = 0;
      tie_step = Inf;
      scale = matches = loss_step = loss_error = zeros (1, site_count);
    end
    return;
  elseif (! isa (value, "double") || issparse (value))
    return;
  elseif (site > 1e300)
    if (jitter)
      value = add_rounding_error(full (value), jitter);
    end
    return;
  elseif (iscomplex (value))
    value = complex (octport_follow (site, real (value)), octport_follow (site, imag (value)));
    return;
  end

  % Two fast paths: most values are the port's bit for bit, or are integers.
  entries = value(:);
  if (! jitter && numel (entries) <= 1000 && entries == pool(lookup (pool, entries))
      && entries .^ 2 <= scale(site) ^ 2)
    step += 1;
    matches(site) += 1;
    loss_step(site) = 0;
    return;
  end
  magnitude = abs (entries);
  is_inexact = magnitude <= 1.7e308 & (mod (magnitude * 1024, 1) != 0 | magnitude > 2^31);
  if (! is_inexact)
    return;
  end
  entries = entries(is_inexact);
  if (isempty (entries))
    return;
  end
  step += 1;
  if (jitter)
    entries = add_rounding_error(entries, jitter * step + jitter ^ 2);
  end
  magnitude = magnitude(is_inexact);
  scale(site) = max ([scale(site); magnitude]);
  [sorted, order] = sort (entries);  % in a large pool, sorted keys have far fewer cache misses
  lower = order;
  lower(order) = lookup (pool, sorted);
  nearest = pool(lower + (pool(lower + 1) - entries < entries - pool(lower)));
  distance = abs (nearest - entries);
  is_match = distance <= tolerance * scale(site) & distance <= 1e-6 * magnitude;
  if (is_match)
    entries = nearest;
    matches(site) += 1;
    loss_step(site) = 0;
  else
    if (2 * nnz (is_match) > numel (is_match))  % fewer would be matches by chance
      entries(is_match) = nearest(is_match);
    end
    if (! loss_step(site))
      loss_step(site) = step;
      loss_error(site) = max (distance) / scale(site);
    end
  end
  value(is_inexact) = entries;
end

function value = add_rounding_error (value, seed)
  value(:) = value(:) .* (1 + 2^-52 * round (2 * sin ((seed + 7 * (1:numel (value))') .^ 2)));
end
