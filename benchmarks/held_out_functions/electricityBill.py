def electricityBill(kwh, has_solar):
    if kwh > 450:
        bill = 110 + 0.31 * (kwh - 450)
    elif kwh > 120:
        bill = 25 + 0.22 * (kwh - 120)
    else:
        bill = 0.18 * kwh
    if has_solar and bill > 40.5:
        bill -= 12
    return max(bill, 7.5)
