function show(x)
  % One line with the class, size and entries of any value.
  printf('%s\n', describe(x));
end

function text = describe(x)
  text = [class(x) ' ' mat2str(size(x))];
  if iscell(x)
    for k = 1:numel(x)
      text = [text ' {' describe(x{k}) '}'];
    end
  elseif isstruct(x)
    names = fieldnames(x);
    for k = 1:numel(x)
      for n = 1:numel(names)
        text = [text ' ' names{n} '=(' describe(x(k).(names{n})) ')'];
      end
    end
  elseif iscomplex(x)
    text = [text sprintf(' %.10g%+.10gi', [real(x(:)) imag(x(:))]' + 0)];
  elseif isinteger(x)
    text = [text sprintf(' %d', x)];
  elseif ~isempty(x)
    text = [text sprintf(' %.10g', double(x) + 0)];
  end
end
