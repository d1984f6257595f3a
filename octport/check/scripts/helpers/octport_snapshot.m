function octport_snapshot (event, waits_for_key)
  % Log the data of the open figures, in the form of octport.runtime.figures.snapshot.
  persistent snapshot_count = 0;
  persistent pause_count = 0;
  persistent remaining_bytes = 2^26;
  persistent is_full = false;
  mlock ();
  numbers = sort (get (0, "children")).';
  if (isempty (numbers) || octport_log ("", "is_suspended"))
    return;
  end
  settings = octport_settings ();
  can_stop_plotting = ! isempty (settings.noop_directory);
  if (strcmp (event, "end"))
    if (is_full && can_stop_plotting)
      return;
    end
  elseif (is_full)
    return;
  elseif (snapshot_count >= settings.max_snapshots || remaining_bytes < 0
          || (can_stop_plotting && (pause_count += waits_for_key) > settings.max_pauses))
    is_full = true;
    if (can_stop_plotting)
      addpath (settings.noop_directory);
    end
    octport_log ("snapshot_limit", {snapshot_count, can_stop_plotting});
    return;
  end
  figures = {};
  for number = numbers
    all_axes = {};
    for handle = get (number, "children")(end:-1:1).'
      is_plot = ! any (strcmp (get (handle, "tag"), {"legend", "colorbar", "scribeoverlay"}));
      if (strcmp (get (handle, "type"), "axes") && is_plot)
        all_axes{end+1} = octport_read_axes (handle, settings);
      end
    end
    figures{end+1} = struct ("number", number, "axes", {all_axes});
  end
  snapshot_count++;
  remaining_bytes -= sizeof (figures);
  octport_log ("snapshot", {event, figures});
end

function data = octport_read_axes (handle, settings)
  values = __get__ (handle);
  data = octport_select_fields (values, settings.axes_properties);
  for name = {"title", "xlabel", "ylabel", "zlabel"}
    data.(name{1}) = get (values.(name{1}), "string");
  end
  data.legend = {};
  if (isfield (values, "__legend_handle__") && any (ishghandle (values.__legend_handle__)))
    data.legend = get (values.__legend_handle__, "string");
  end
  data.colorbar = isfield (values, "__colorbar_handle__") && ! isempty (values.__colorbar_handle__);
  data.children = {};
  for child = get (handle, "children")(end:-1:1).'
    values = __get__ (child);
    is_baseline = strcmp (values.type, "line") && strcmp (values.xliminclude, "off");
    if (! is_baseline)
      data.children{end+1} = octport_select_fields (values, settings.child_properties);
      data.children{end}.kind = octport_get_kind (values);
    end
  end
end

function selected = octport_select_fields (values, names)
  selected = struct ();
  for name = names(isfield (values, names))
    selected.(name{1}) = values.(name{1});
  end
end

function kind = octport_get_kind (values)
  % The kind of an hggroup shows only in the properties that it has.
  kind = values.type;
  if (strcmp (kind, "hggroup"))
    kinds = {"levellist", "contour"; "barwidth", "bar"; "areagroup", "area"; "sizedata", "scatter"
             "ldata", "errorbar"; "vdata", "quiver"; "curvature", "rectangle"; "baseline", "stem"
             "xdata", "stair"; "type", "hggroup"};
    kind = kinds{find(isfield(values, kinds(:, 1)), 1), 2};
  end
end
