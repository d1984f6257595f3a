function show(f, count, digits)
  % Print the class, size and value of each output of f(), or that it fails, on a numbered line.
  persistent line = 0;
  if nargin < 2, count = 1; end
  if nargin < 3, digits = 10; end
  line = line + 1;
  results = cell(1, count);
  try
    [results{:}] = f();
  catch failure
    printf('%d: error\n', line);
    fprintf(stderr, '%d: %s\n', line, failure.message);
    return;
  end
  printf('%d: %s\n', line, describe(results, digits));
end

function text = describe(x, digits)
  if isstruct(x)
    text = [strjoin(fieldnames(x)', ',') describe(struct2cell(x), digits)];
  elseif iscell(x)
    text = '{';
    for k = 1:numel(x)
      text = [text class(x{k}) mat2str(size(x{k})) ' ' describe(x{k}, digits) '; '];
    end
    text = [text '}'];
  elseif ischar(x)
    text = ['"' x(:)' '"'];
  else
    if isa(x, 'single'), digits = min(digits, 5); end
    parts = double(x(:)');
    if iscomplex(x), parts = [real(parts) imag(parts)]; end
    % Rounding noise, and the sign of zero, depend on the processor.
    parts(abs(parts) <= 10 ^ (-2 - digits) * max([1, abs(parts(isfinite(parts)))])) = 0;
    text = sprintf(sprintf('%%.%dg ', digits), parts);
  end
end
