function text = show(varargin)
  % The class, size and contents of each value; printed unless it is asked for.
  text = strjoin(cellfun(@one, varargin, 'UniformOutput', false), ' | ');
  if nargout == 0
    disp(text);
    clear text
  end
end

function text = one(v)
  text = [class(v) mat2str(size(v))];
  if isempty(v)
    return
  elseif iscell(v)
    text = [text '{' show(v{:}) '}'];
  elseif isstruct(v)
    for name = sort(fieldnames(v))'
      text = [text ' ' name{1} '=(' show(v.(name{1})) ')'];
    end
  elseif ischar(v)
    text = [text '"' undo_string_escapes(reshape(v, 1, [])) '"'];
  else
    text = [text mat2str(double(reshape(v, 1, [])), 12)];
  end
end
