function [bestEpsilon, bestF1] = selectThreshold(yval, pval)
% The first of 1,001 evenly spaced thresholds for which pval < epsilon has the best
% F1 = 2 * hits / (flagged + anomalies). yval is m x 1, with 1 for an anomaly, and pval is m x 1.
epsilons = min(min(pval) + (0:1000) * ((max(pval) - min(pval)) / 1000), max(pval));
flagged = pval(:) < epsilons;
anomalies = yval(:) == 1;
F1 = 2 * sum(flagged & anomalies, 1) ./ max(sum(flagged, 1) + sum(anomalies), 1);
[bestF1, best] = max(F1);
bestEpsilon = epsilons(best);
end
