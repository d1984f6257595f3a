function varargout = octport_sample_objective (target, varargin)
  % Evaluate a solver's function, and keep its evaluations 1, 2, 4, 8 ... and the last.
  persistent samples last count is_nested;
  if (! ischar (target))
    [varargout{1:max(nargout, 1)}] = target(varargin{:});
    if (nargin > 1 && isfloat (varargin{1}))
      varargin{1} = varargin{1} * 1;  % a copy: lsode overwrites the state in place
    end
    last = {varargin, varargout};
    count++;
    if (bitand (count, count - 1) == 0)
      samples{end+1} = last;
    end
  elseif (strcmp (target, "start"))
    samples = last = {};
    count = 0;
    is_nested = false;
  elseif (strcmp (target, "nested"))
    is_nested = true;
  elseif (count)
    varargout = {[samples, {last}], is_nested};
  else
    varargout = {{}, is_nested};
  end
end
