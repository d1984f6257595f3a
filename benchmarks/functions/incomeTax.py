def incomeTax(income, children):
    taxable = income - 1500 * min(children, 4)
    tax = 0.2 * max(taxable - 12000, 0) + 0.2 * max(taxable - 50000, 0)
    if taxable > 150000 and children == 0:
        tax += 900
    return tax
