function records = octport_record (varargin)
  % Keep the first 300 (line, name, value) triples. With no argument, return and clear them.
  persistent log = {};
  if (nargin == 0)
    records = log;
    log = {};
  elseif (numel (log) < 300)
    log{end+1} = varargin;
  end
end
