% Metropolis sampling: random numbers one at a time, and a report now and then.
scale = 1;
function p = density(x)
  p = exp(-x ^ 2 / 2) * (1 + sin(3 * x) ^ 2);
end
rand('state', 7); randn('state', 7);
x = 0; accepted = 0; counts = zeros(1, 20);
n = 80000 * scale;
for k = 1:n
  proposal = x + randn();
  if rand() < min(1, density(proposal) / density(x))
    x = proposal;
    accepted += 1;
  end
  bin = max(1, min(20, round(2 * x) + 10));
  counts(bin)++;
  if mod(k, 20000) == 0
    printf('%d %.6f\n', k, accepted / k);
  end
end
printf('%d\n', counts);
