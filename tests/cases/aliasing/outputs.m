% Each output of a multiple assignment is a value of its own.
1;
function [a, b] = duplicate(x), a = x; b = x; end
function [a, b] = make_pair(), a = zeros(1, 2); b = a; end
function [b, a] = swap(a, b), end
function varargout = forward(varargin), varargout = varargin; end
function [a, s] = make_struct(), a = [1 2]; s.f = a; end
function [a, c] = make_cell(), a = [1 2]; c = {a}; end
function [a, h] = make_handle(), a = [1 2]; h = @() a; end
function [a, s] = call_struct(), a = [1 2]; s = struct('f', a); end
function [a, r] = make_view(), a = [1 2; 3 4]; r = a(1, :); end
function print_all(varargin), printf('%d ', varargin{:}); printf('\n'); end

n = 3;
[x, y, z] = deal(zeros(n, 1));
for k = 1:n
  x(k) = k; y(k) = k^2; z(k) = k^3;
end
print_all(x, y, z);
[a, b] = deal(struct('x', 1)); a.x = 5;
[c, d] = deal(cell(1, 2)); c{1} = 5;
print_all(b.x, isempty(d{1}));
A = [1 2; 3 4]; [A(1, :), A(2, :)] = deal(A(2, :), A(1, :)); print_all(A');
A = [1 2; 3 4]; [A(1, :), A(2, :)] = swap(A(1, :), A(2, :)); print_all(A');
A = [1 2; 3 4]; [A(:, 1), A(:, 2)] = forward(A(:, 2), A(:, 1)); print_all(A');
A = [1 2; 3 4]; [old, A(1, :)] = swap([7 8], A(1, :)); print_all(old, A');
A = [1 2; 3 4]; [A(1), old] = swap(A, 9); print_all(old, A');
A = [1 2; 3 4]; exchange = @(p, q) deal(q, p);
[A(1, :), A(2, :)] = exchange(A(1, :), A(2, :)); print_all(A');
[a, b] = duplicate([1 2]); a(1) = 9; print_all(a, b);
[a, b] = make_pair(); b(1) = 9; print_all(a, b);
[a, s] = make_struct(); a(1) = 9; print_all(a, s.f);
[a, s] = call_struct(); a(1) = 9; print_all(a, s.f);
[a, c] = make_cell(); a(1) = 9; print_all(a, c{1});
[a, h] = make_handle(); a(1) = 9; print_all(a, h());
[a, r] = make_view(); a(1) = 9; print_all(a, r);
c = {[1 2], [3 4]}; [a, b] = deal(c{:}); a(1) = 9; print_all(a, c{:});
c = {[1 2], [3 4]}; [a, b] = c{:}; b(1) = 9; print_all(b, c{:});
c = {[1 2], [3 4]}; [a, b] = swap(c{:}); b(1) = 9; print_all(b, c{:});
c = cell(1, 2); [c{:}] = deal([1 2]); c{1}(1) = 9; print_all(c{:});
a = [1 2]; c = cell(1, 2); [c{:}] = duplicate(a); a(1) = 9; print_all(c{:});
a = [1 2]; t = struct('f', {0, 0}); [t.f] = deal(a); a(1) = 9; t(1).f(2) = 8; print_all(t.f);
a = [1 2]; [s.f, s.g] = duplicate(a); a(1) = 9; s.f(2) = 8; print_all(s.f, s.g);
[p, q] = meshgrid([1 2]); p(1) = 9; print_all(p, q);
v = [1 2 3]; [p, q] = meshgrid(v, 5); p(1) = 9; print_all(v, p, q);
[p, q] = ndgrid([1 2]); p(1) = 9; print_all(p, q);
[p, q] = cellfun(@duplicate, {[1 2]}, 'UniformOutput', false); p{1}(1) = 9; print_all(p{1}, q{1});
[p, q] = feval(@deal, [1 2]); p(1) = 9; print_all(p, q);
[p, q] = eval('deal([1 2])'); p(1) = 9; print_all(p, q);
[~, p, q] = deal([1 2]); q(1) = 9; print_all(p, q);
p = q = [1 2]; p(1) = 9; print_all(p, q);
c = {1, 2}; [c{1:2}] = c{[2 1]}; print_all(c{:});
t = struct('f', {0, 0}); [t.f] = c{:}; [c{:}] = t([2 1]).f; print_all(t.f, c{:});
v = [1 2]; [v(end + 1), v(end + 1)] = deal(7, 8); print_all(v);
p = [2 3 1]; [p(1), p(p(1))] = deal(3, 9); print_all(p);
p = [1 2]; c = {0, 0, 0}; [p(1), v(p), c{p(1)}] = deal(3, [5 6], 4); print_all(v, c{:});
[b, b(:)] = deal([1 2], 5); i = 1; [i, b(i)] = deal(2, 6); [b(i), i] = deal(7, 1); print_all(b, i);
