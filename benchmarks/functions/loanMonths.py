def loanMonths(balance, rate, payment):
    for month in range(360):
        if balance <= 0:
            return month
        balance = balance * (1 + rate / 12) - payment
    return 360
