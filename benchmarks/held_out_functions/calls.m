% One call of each function, as a lab script would make.
area = simpson(@(x) exp(-x) + x, 0, 1.5, 8);
[x, steps] = jacobi([4 1 0.5; 1 5 2; 0.5 1 3], [1; 2.5; -1], 1e-6);
[total, first] = bestSegment([1.5 -3 2 4.25 -1 2 -6 1]);
bill = electricityBill(340, true);
counts = binCounts([0.5 2.25 3 7.5 9 4.75 6], 0, 10, 4);
[digitSum, isHarshad] = sumDigits(1729);
[range, peak] = projectile(22.5, 0.7, 0.05);
smoothed = expSmooth([3 4.5 4 8 7.25 6 9.5], 0.3);
label = nearestLabel([0 0; 1 2.5; 4 1; 3 3.5; -1 2], [1; 2; 3; 2; 1], [2.5 2]);
merged = mergeSorted([1 2.5 6 9], [0.5 3 4 7.5 8 11]);
