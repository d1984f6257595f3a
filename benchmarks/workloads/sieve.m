% A sieve on a logical array, and a list of primes grown by appending.
scale = 1;
n = 300000 * scale;
is_prime = true(1, n); is_prime(1) = false;
found = [];
for p = 2:n
  if is_prime(p)
    found(end + 1) = p;
    for multiple = p * p:p:n
      is_prime(multiple) = false;
    end
  end
end
printf('%d %d\n', numel(found), found(end));
