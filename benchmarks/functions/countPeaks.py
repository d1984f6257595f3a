def countPeaks(v, min_height):
    count = last = 0
    for i in range(1, len(v) - 1):
        if v[i] > v[i - 1] and v[i] >= v[i + 1] and v[i] > min_height:
            count += 1
            last = i + 1
    return count, last
