function [measurements, has_raised] = octport_profile (name, count, site_count, limit, varargin)
  % Call an instrumented function, and return what its probes measured.
  global octport_hits octport_budget octport_last_site;
  octport_hits = zeros (1, site_count);
  octport_budget = limit;
  octport_last_site = 0;
  octport_probe (0, "reset");
  rand ("state", 1);
  randn ("state", 1);
  has_raised = false;
  try
    octport_invoke (name, count, varargin);
  catch
    has_raised = true;
  end
  measurements = octport_probe (0, "read");
end
