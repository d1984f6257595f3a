% What loops leave behind, and whole numbers that outgrow a double.
1;
function k = last_of(n)
  k = 5;
  for k = 1:n, end
end
function total = countdown(v)
  total = [];
  for i = numel(v):-1:1, total(end + 1) = v(i); end
  for i = 2:numel(v), total(i) = total(i - 1) + i; end
end
disp(size(last_of(0))); disp(last_of(3)); disp(countdown([1 2 3]));
for x = 0:0.25:1, printf('%g ', x); end, printf('\n');
for x = {1, 'a'}, disp(class(x)); end
for x = 'ab', disp(x); end
for x = int8(1):int8(2), disp(class(x)); end
v = [1 2 3]; for x = v, v(2) = 50; printf('%d ', x); end, printf('\n');
s.a = 1; s.b = 'two'; for [value, key] = s, disp(key); disp(value); end
n = 0; do n++; if n == 2, continue; end, printf('%d ', n); until n >= 2, printf('\n');
k = 0; while true, k += 1; if k > 3, break; end, end, disp(k);
for k = 1:Inf, if k > 2, break; end, end, disp(k);
a = 0; b = 1; for k = 1:100, c = a + b; a = b; b = c; end, printf('%.17g\n', b);
x = 1; for k = 1:20, x = mod(1103515245 * x + 12345, 2 ^ 31); end, printf('%d\n', x);
x = 3; for k = 1:12, x = x ^ 2; end, disp(x);
x = 1.5; for k = 1:15, x = x ^ 2; end, disp(x);
hits = 0; misses = 0; disp(hits / (hits + misses)); disp(1 / -hits);
printf('%.17g %g %g\n', 3 ^ 40, 2 ^ -1, 10 ^ 400); disp(9007199254740993 - 9007199254740992);
z = 0; printf('%g %g\n', -z, z * -1);
i = 5; j = i++ + 1; disp([i j]); disp(--i);
if (t = 3) > 2, disp(t); end
w(2) = u = 4; disp([w u]);
switch 3, case {1, 2}, disp('low'), case 3, disp('three'), end
switch 'x', case 1, disp('number'), otherwise, disp('other'), end
switch [], case [], disp('empty'), end
unwind_protect, disp('body'); unwind_protect_cleanup, disp('cleanup'); end_unwind_protect
for k = 1:2, unwind_protect, if k == 1, continue; end, unwind_protect_cleanup, disp(k); end_unwind_protect, end
if 1 | error('skipped'), disp('short'); end
v = []; if isempty(v) | v(1) > 0, disp('lazy'); end
x = (2 > 1) && 5; disp(class(x)); disp(0 || 3);
try, v = [1 2 3]; v(7); catch err, disp(err.message); end
try, [1 2] * [3 4]; catch err, disp(err.message); end
try, v(0); catch err, disp(err.message); end
try, v(1, 1.5); catch err, disp(err.message); end
try, v(2, :); catch err, disp(err.message); end
disp(sum(0.1 * ones(1, 10)) == 1); disp(mod(1e17, 3)); sqrt(diag([4 9]))
