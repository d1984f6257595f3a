def sumDigits(number):
    total, quotient = 0, abs(number)
    while quotient > 0:
        total += quotient % 10
        quotient //= 10
    return total, total > 0 and number % total == 0
