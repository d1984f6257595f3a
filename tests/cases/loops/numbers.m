% Scalar loops: integers that outgrow 2^53, results that turn complex, and random numbers.
1;
function [g, steps] = euclid(a, b)
  steps = 0;
  while b ~= 0
    [a, b] = deal_two(b, mod(a, b));
    steps++;
  end
  g = a;
end
function [x, y] = deal_two(x, y)
end
function y = clipped(x, limit)
  if nargin < 2, limit = 3; end
  if x > limit
    y = limit;
    return
  end
  y = x;
end
p = 1; f = 1;
for k = 1:70
  p = p * 3; f = f * k;
end
printf('%.15g %.15g\n', p, f);
z = 0;
for k = 5:-1:-2
  z = z + sqrt(k) + k ^ 0.5;
end
printf('%.10f %.10f\n', real(z), imag(z));
q = 0; r = 0;
for k = -3:3
  q = q + 1 / abs(k);
  r = r + mod(k, 3) + 10 * rem(k, 2) + mod(k, -2) + round(k / 2) + fix(k / 2) + sign(k);
end
printf('%g %g\n', q, r);
total = 0;
for a = 1:12
  [g, steps] = euclid(a * 7, 30);
  total = total + g * steps + clipped(a) + clipped(a, 5) + bitand(a, 6) + bitxor(a, 5);
  switch mod(a, 3)
    case 0, total += 100;
    case 1, continue
    otherwise, total += hypot(3, 4);
  end
  if total > 500, break; end
end
printf('%g %d\n', total, a);
area = 0;
for k = 1:3
  for x = 0:0.1:0.3 * k
    area = area + x;
  end
end
printf('%.15g %.17g\n', area, x);
flag = 0;
for k = 1:4
  if k == 3, flag = true; end
  kept = flag;
end
printf('%s %s\n', class(flag), class(kept));
rand('state', 2); randn('state', 2);
s = 0;
for k = 1:700
  s = s + rand() + randn() + randi(6) + randi([3, 10]) + sum(rand(2, 1));
  if mod(k, 250) == 0, printf('%.9f %.9f\n', s, rand()); end
end
printf('%.9f %.9f %.9f\n', s, rand(), randn());
rand('seed', 3); s = 0;
for k = 1:20, s = s + rand(); end
printf('%.6f %.6f\n', s, rand());
rand('state', 1);
function y = scaled_by_global(x)
  global gain
  y = gain * x;
end
global gain
for gain_now = [2 0.5]
  gain = gain_now; total = 0;
  for k = 1:5, total += scaled_by_global(k); end
  disp(total)
end
