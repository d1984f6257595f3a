function value = octport_replay_step (value, site, context)
  % Do to an assigned value what step_replay.py does to the port's, and then perturb it.
  % The run's results then show how far rounding moves them when errors cannot accumulate.
  persistent settings = octport_settings ();
  persistent limits = settings.step_limits;
  persistent logged = [0; settings.step_magnitudes(:); Inf];
  persistent max_magnitudes = 0;  % by site
  if (! isa (value, "double") || isempty (value) || numel (value) > limits.array_size
      || issparse (value))
    return;
  elseif (iscomplex (value))
    value = complex (octport_replay_step (real (value), site, context),
                     octport_replay_step (imag (value), site, context));
    return;
  end
  if (site > numel (max_magnitudes))
    max_magnitudes(site) = 0;
  end
  magnitudes = abs (full (value)(:));
  magnitudes(! isfinite (magnitudes)) = 0;
  max_magnitudes(site) = max (max_magnitudes(site), max (magnitudes));
  indices = lookup (logged, magnitudes);
  indices += logged(indices + 1) - magnitudes < magnitudes - logged(indices);
  errors = abs (logged(indices) - magnitudes);
  tolerances = min (max (limits.tolerance * max_magnitudes(site),
                         (context > 0) * limits.library_tolerance * magnitudes),
                    limits.relative_error * magnitudes);
  is_replaced = errors > 0 & errors <= tolerances & magnitudes != fix (magnitudes);
  if (any (is_replaced))
    value(is_replaced) = sign (value(is_replaced)(:)) .* logged(indices(is_replaced));
  end
  value = octport_perturb (value, settings.perturbation);
end
