function text = shown(value)
  % A property's value on one line; a long array by its size and a checksum.
  if ischar(value)
    text = ['"' value '"'];
  elseif iscell(value)
    text = ['{' sprintf('%s|', value{:}) '}'];
  elseif isempty(value)
    text = '[]';
  elseif numel(value) > 40 || ndims(value) > 2
    finite = double(value(isfinite(value)));
    text = sprintf('%s~%.6g', mat2str(size(value)), (1:numel(finite)) * abs(finite(:)));
  else
    text = mat2str(round(double(value) * 1e6) / 1e6 + 0, 8);
  end
end
