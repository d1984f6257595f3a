function [Ynorm, Ymean] = normalizeRatings(Y, R)
% Subtract from each rating its movie's mean rating, which is 0 for a movie that nobody rated.
% Y, R and Ynorm are movies x users, with R 1 where there is a rating. Ymean is movies x 1.
Ymean = sum(R .* Y, 2) ./ max(sum(R, 2), 1);
Ynorm = R .* (Y - Ymean);
end
