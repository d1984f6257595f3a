% Integer-valued doubles round at 2^53, and keep the sign of zero.
1;
function r = square_remainder(n)
  for k = 1:n, break; end
  r = mod(n * n, 10);
end
function r = count_from(first)
  r = 0;
  for k = first:first + 2, r = r + mod(k * k + 1, 7); end
end
function r = get_angle(a, b), r = atan2(numel(a) * (numel(b) - 2), -1); end
x = 1e300; printf('%g\n', floor(x) * floor(x));
n = 9007199254740990;
for k = 1:10
  n = n + 1;
end
printf('%.0f\n', n);
printf('%d\n', 2^53 + 1 == 2^53);
x = 2^52; y = x + x + 1; printf('%d\n', mod(y, 2));
n = -9007199254740991; n -= 1; n -= 1; printf('%.0f\n', n);
n = 9007199254740991; n++; n++; printf('%.0f\n', n);
p = 1; for k = 1:25, p = p * k; end; printf('%.0f %d\n', p, mod(p, 11));
a = 1; b = 1; for k = 1:90, t = a + b; a = b; b = t; end; printf('%.0f\n', b);
seed = 12345; for k = 1:5, seed = mod(1103515245 * seed + 12345, 2147483648); end; disp(seed);
printf('%d %d\n', 3^40 == 3^40 + 1, 94906267 * 94906267 - 9007199515875288);
printf('%d %d\n', square_remainder(999999999), count_from(3000000001));
printf('%g %g\n', get_angle([], 1), 1 / -numel([]));
for m = 0:1, for k = -m:m, printf('%g ', 1 / k); end; end; printf('\n');
printf('%d\n', count_from(numel(zeros(1, 3)) * round(sum([1e9 1]))));
