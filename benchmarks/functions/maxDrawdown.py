def maxDrawdown(prices):
    peak, loss, day = prices[0], 0, 1
    for i in range(1, len(prices)):
        peak = max(peak, prices[i])
        if peak - prices[i] > loss:
            loss, day = peak - prices[i], i + 1
    return loss, day
