def shippingCost(weight, distance):
    if weight <= 0:
        raise ValueError("weight must be positive")
    if weight < 2:
        cost = 4.5
    elif weight <= 20:
        cost = 5 + 0.75 * weight
    else:
        cost = 1.25 * weight
    return cost + distance / 100 if distance > 500 else cost
