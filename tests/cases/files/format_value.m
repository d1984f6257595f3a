function text = format_value(value)
  % The class, size and exact contents of any value, on one line.
  text = sprintf('%s%dx%d', class(value)(1), rows(value), columns(value));
  if ischar(value)
    text = [text '"' strrep(strrep(value'(:)', "\n", '\n'), "\r", '\r') '"'];
  elseif iscell(value)
    items = cellfun(@format_value, value(:)', 'UniformOutput', false);
    text = [text '{' strjoin(items, ' ') '}'];
  elseif isstruct(value)
    text = [text '(' strjoin(fieldnames(value)', ',') ')' format_value(struct2cell(value))];
  elseif iscomplex(value)
    text = [text '[' sprintf('%.17g%+.17gi ', [real(value(:)) imag(value(:))]') ']'];
  else
    text = [text '[' sprintf('%.17g ', value) ']'];
  end
end
