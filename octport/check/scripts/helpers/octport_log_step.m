function value = octport_log_step (value, site, context)
  % Log an assigned value and return it. With no arguments, return the log.
  % This runs once per assignment, so it does as little as possible.
  persistent items = cell (1, 64);
  persistent step_count = 0;
  persistent limits = octport_settings ().step_limits;
  persistent max_sizes = [limits.array_size, 1024];  % outside loops: in the script, in a function
  persistent remaining_size = limits.total_size;
  persistent is_complete = true;
  if (! nargin)
    mlock ();
    logged = items(1:step_count);
    is_other = ! cellfun ("isclass", logged, "double") | cellfun ("numel", logged) != 1;
    logged(is_other) = cellfun (@(x) double (full (x)(:)), logged(is_other), "UniformOutput", false);
    numbers = full (vertcat (logged{:}, zeros (0, 1)));
    if (iscomplex (numbers))
      numbers = [real(numbers); imag(numbers)];
    end
    magnitudes = sort (abs (numbers(isfinite (numbers))));
    value = {magnitudes(diff ([-1; magnitudes]) > 0), step_count, is_complete};
  elseif (isfloat (value))
    element_count = numel (value);
    if (context && element_count > max_sizes(context))
      return;  % only a loop accumulates errors, and a function's result is logged by its caller
    end
    % A step costs as much time as several elements.
    if (element_count > max_sizes(1) || (remaining_size -= element_count + 8) < 0)
      is_complete = false;
    else
      if (++step_count > numel (items))
        items{2 * step_count} = [];
      end
      items{step_count} = value;
    end
  end
end
