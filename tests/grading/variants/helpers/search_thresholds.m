function [epsilon, F1] = search_thresholds(yval, pval, epsilons)
  is_flagged = pval < epsilons(:)';
  [F1, index] = max(2 * (yval' * is_flagged) ./ (sum(is_flagged) + sum(yval)));
  epsilon = epsilons(index);
end
