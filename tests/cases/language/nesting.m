% Nested containers are values too, and special matrices keep their display.
1;
function s = renamed(s)
  s.name(1) = 'X';
  s.inner.list{2} = 0;
end
s.name = 'abc'; s.inner.list = {1, 2, 3}; t = renamed(s);
disp(s.name); disp(s.inner.list{2}); disp(t.name); disp(t.inner.list{end - 1});
c = {[1 2 3]}; d = c; d{1}(2) = 9; disp(c{1}); disp(d{1}(end:-1:1));
v = [1 2]; c = {v}; s.v = v; v(1) = 5; disp(c{1}); disp(s.v);
w = s.v; w(2) = 0; disp(s.v);
row = magic(3); top = row(1, :); row(1, 1) = 0; disp(top);
A = eye(2) + 1; B = A'; B(1, 2) = 7; disp(A); C = A(:); C(1) = 3; disp(A);
x = []; for k = 1:3, x = [x; k]; y = x; x(1) = x(1) + 1; end, disp([x y]);
m = containers.Map(); v = [1 2]; m('k') = v; v(1) = 3; disp(m('k')); disp(m.isKey('k')); disp(m.Count);
p(2).x = 1; p(1).x = [4 5]; p(1).x(3) = 6; disp(p(1).x); disp(numel(p)); p(1) = []; disp(p.x);
q = struct('a', {1, 2, 3}); printf('%d ', q.a); printf('\n'); q(2).a
r.lambda = 2; r.('class') = 3; disp(r.lambda * r.class); disp(fieldnames(r)');
c = {1, 'a'; [1 2], {}}; c{:}
c(1, :) = []; disp(size(c)); c(3) = 5; disp(c{3});
N = zeros(2, 2, 2); N(2, 1, 2) = 5; disp(N(:, :, 2)); disp(size(N + ones(2, 2))); disp(N(end));
disp(sum(N, 3)); disp(size(N(:, :)));
D = 2 * eye(2)
E = eye(2) + eye(2)
P = eye(3)(:, [2 1 3])
r = 0:5
r = -r
r = (1:3) * 5
r = [0:5]
display(r); display('text');
z = sqrt(-4) * sqrt(-4)
text = 'héllo'; disp(length(text)); disp(['<' text(1:3) '>']); disp(text(end));
names = ['ab'; 'cd']; names(2, 1) = 'x'; disp(names); disp(names(:)');
printf("tab\there \\n\n"); printf('%s\n', 'raw\n'); printf(['a\n' 'b\n']); template = 'c\n'; printf(template);
b = true(1, 2); disp(b + b); disp(-b); disp(b * b'); disp(sum(b) / 4); x = b * 2; x(1) = 0.5; disp(x);
disp(0x1F); disp(1e3); disp(class(0b101)); disp(2i * 2i);
x = []; c = {1, 2}; for k = 1:2, x = [x; c{:}]; x = [x; k, -k]; end, disp(x);
disp(sum((x + 1)(:))); disp(mean(x'(:)));
y = [2; 1; 2]; disp(full(sparse(1:3, y, 1))); disp(full(sparse([1 1], 2, [3 4], 2, 2)));
X = [1 2; 3 4; 5 NaN]; disp(diag([1 0 2]) * X); disp(X' * diag([1; 2; 3])); disp(diag([1 2 3] > 1) * (X > 2));
a = 5; a([1; 1]) = []; disp(size(a)); d = []; d(1:2:end, :) = 1.5; disp(size(d));
v = [1 2 3]; w = v(v(1) > 5); disp(size(w')); try, v(2:1, [1 7]), catch, disp('refused'), end
