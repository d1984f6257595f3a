% Outputs, optional arguments, recursion, persistent and global state.
1;
function varargout = spread(varargin)
  for k = 1:nargout, varargout{k} = k * nargin; end
end
function [a, b] = partly(x)
  a = x;
  if x > 0, b = 2 * x; end
end
function r = scaled(x, factor = 10)
  r = x * factor;
end
function n = counter()
  persistent calls = 0;
  calls++;
  n = calls;
end
function remember(v)
  persistent seen
  seen(end + 1) = v;
  disp(seen);
end
function r = fib(n)
  if n < 2, r = n; return; end
  r = fib(n - 1) + fib(n - 2);
end
function r = second(~, y)
  r = y;
end
function asked()
  printf('%d outputs\n', nargout);
end
function r = defaults(a, b, c)
  if nargin < 3, c = 3; end
  if nargin < 2 || isempty(b), b = 2; end
  r = a + b * c;
end
function r = unset()
end
function grow()
  global table
  table(end + 1, :) = [1 2];
end
function area = area(r)
  area = pi * r ^ 2;
end
function [varargout] = passes(f, varargin)
  [varargout{1:nargout}] = f(varargin{:});
end
[p, q, r] = spread(1, 2)
spread(4);
[a, b] = partly(1)
a = partly(-1)
try, [a, b] = partly(-1); catch err, disp(err.identifier); end  % only in Octave 7
disp([scaled(1), scaled(1, 2)]);
counter(); counter(); disp(counter());
remember(1); remember(2);
disp(fib(10)); disp(second(1, 2));
asked
disp([defaults(1), defaults(1, []), defaults(1, 1, 1)]);
unset();
try, x = unset(); catch, disp('no value'); end
try, second(1, 2, 3); catch, disp('too many'); end
global table
grow(); kept = table; grow(); table(1) = 9;
disp(kept); disp(table);
disp(area(2));
[m, at] = passes(@max, [4 9 2])
[~, at] = sort([3 1 2]); disp(at);
c = cell(1, 2); [c{:}] = deal(1, 'b'); disp(c);
[s(1:2).v] = deal(7, 8); disp([s.v]);
[u, w] = c{:}
3 + 4;
disp(ans); ans * 2
fib(5);
disp(ans);
