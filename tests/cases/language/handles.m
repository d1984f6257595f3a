% Handles capture values, pass outputs on, and keep their text.
1;
function [low, high] = ends(v)
  low = min(v); high = max(v);
end
function f = adder(n)
  f = @(x) x + n;
end
function say(text)
  disp(text);
end
function r = twice(f, x)
  r = f(f(x));
end
v = [1 2 3]; first = @() v(1); v(1) = 100; disp(first());
fs = {}; for k = 1:3, fs{k} = @(x) x * k; end, disp([fs{1}(1), fs{3}(1)]);
f = @(x) x; for k = 1:6, f = @(x) f(x) + k; end, disp(f(0));
both = @(v) ends(v); [a, b] = both([3 8 5]), disp(both([3 8]));
top = @(v) max(v); [m, at] = top([3 8 5])
plus5 = adder(5); disp(plus5(1)); disp(twice(plus5, 0)); disp(twice(@sqrt, 16));
talk = @() say('hello'); talk(); talk
h = @ends; [a, b] = h([2 1]); disp([a b]); disp(func2str(h));
disp(feval('ends', [4 6])); feval(@say, 'by handle'); feval('say', 'by name');
g = str2func('@(x) x .^ 2'); disp(g(1:3)); disp(func2str(g));
g = str2func('ends'); disp(g([7 9]));
s.op = @(a, b) a - b; disp(s.op(5, 3)); s
count = @(varargin) numel(varargin); disp(count(1, 2, 3));
curry = @(a) @(b) a - b; disp(curry(1)(3)); partial = curry(10); disp(partial(1));
disp(cellfun(@(f) f(2), fs)); disp(arrayfun(@(x) x * 2, [1 2; 3 4]));
cellfun(@say, {'one', 'two'});
[lows, highs] = cellfun(@ends, {[1 2], [5 3]})
wrap = @(v) struct('v', v); x = [1 2]; held = wrap(x); x(1) = 0; disp(held.v);
same = @(v) v; y = same(x); y(2) = 7; disp(x);
root = @(x) sqrt(x); disp(root(4)); disp(root(-4));
half = @(x) x / 2; disp(half(int32(5))); disp(half(5));
disp(is_function_handle(half)); disp(class(half)); disp(nargin(half));
disp(func2str(@(x) [2*(x(1)^2-x(2)); f(x(1))]));
