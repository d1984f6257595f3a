% One call of each function, as a lab script would make.
root = bisection(@(x) x .^ 3 - 2, 1, 2, 1e-8);
[x, steps] = newtonSqrt(7.5, 40);
letter = letterGrade(83);
tax = incomeTax(42000, 2);
days = daysInMonth(2023, 3);
sorted = insertionSort([3.5 -1 8 2.25 7]);
index = binarySearch([1.5 3 4.5 8 13 21], 8);
smooth = movingAverage([2.5 4 1 8 6.5 3 9], 3);
[average, used] = robustMean([1.5 2.25 9 3.5]);
x = gaussSolve([2 1 -1; -3 -1 2; -2 1 2.5], [8; -11; -3]);
[n, total] = primeStats(40);
angle = pendulum(1.2, 0.25, 1000);
months = loanMonths(5000, 0.06, 250);
[value, run] = longestRun([1 1 2 2 2 3 1 1]);
