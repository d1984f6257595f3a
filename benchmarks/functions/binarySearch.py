def binarySearch(v, key):
    low, high = 0, len(v) - 1
    while low <= high:
        middle = (low + high) // 2
        if v[middle] == key:
            return middle + 1
        if v[middle] < key:
            low = middle + 1
        else:
            high = middle - 1
    return 0
