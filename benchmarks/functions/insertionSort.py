def insertionSort(v):
    v = v.copy()
    for i in range(1, len(v)):
        for j in range(i, 0, -1):
            if v[j - 1] > v[j]:
                v[j - 1], v[j] = v[j], v[j - 1]
    return v
