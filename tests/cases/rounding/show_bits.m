function show_bits(varargin)
  % Print the class, size and every digit of each argument, on a numbered line.
  persistent line = 0;
  line = line + 1;
  for k = 1:nargin
    x = varargin{k};
    printf('%d.%d: %s %s ', line, k, class(x), mat2str(size(x)));
    if isinteger(x)
      printf('%s', num2hex(x(:))');
    elseif iscomplex(x)
      printf('%.17g,%.17g ', [real(x(:)) imag(x(:))]');
    else
      printf('%.17g ', x);
    end
    printf('\n');
  end
end
