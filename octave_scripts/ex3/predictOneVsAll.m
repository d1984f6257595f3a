function p = predictOneVsAll(all_theta, X)
% The label, counted from 1, whose classifier is most confident of each example.
% all_theta is k x (n + 1), X is m x n and p is m x 1.
[~, p] = max([ones(size(X, 1), 1), X] * all_theta', [], 2);
end
