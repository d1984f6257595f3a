function describe(name, varargin)
  % Print the current axes' state, the data of its children, and any properties named.
  a = gca;
  printf('%s: %s %s %s %s\n', name, shown(get(a, 'xlim')), shown(get(a, 'ylim')), ...
         shown(get(a, 'view')), get(a, 'nextplot'));
  for k = 1:numel(varargin)
    printf('  %s = %s\n', varargin{k}, shown(get(a, varargin{k})));
  end
  children = get(a, 'children');
  for k = numel(children):-1:1
    type = get(children(k), 'type');
    if strcmp(type, 'line')
      names = {'xdata', 'ydata', 'zdata', 'color', 'linestyle', 'marker', 'linewidth', 'displayname'};
    elseif strcmp(type, 'text')
      names = {'string', 'position'};
    elseif strcmp(type, 'image')
      names = {'xdata', 'ydata', 'cdata', 'cdatamapping'};
    elseif any(strcmp(type, {'surface', 'patch'}))
      names = {'xdata', 'ydata', 'zdata', 'cdata', 'facecolor', 'edgecolor'};
    else
      type = 'group';
      names = {'xdata', 'ydata'};
    end
    printf('  %s', type);
    for n = 1:numel(names)
      printf(' %s', shown(get(children(k), names{n})));
    end
    printf('\n');
  end
  clf;
end
