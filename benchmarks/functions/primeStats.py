def primeStats(n):
    primes = []
    for k in range(2, n + 1):
        if all(k % prime != 0 for prime in primes):
            primes.append(k)
    return len(primes), sum(primes)
