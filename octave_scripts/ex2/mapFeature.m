function out = mapFeature(X1, X2)
% Every product X1^a X2^b with a + b <= 6: 1, X1, X2, X1^2, X1 X2, X2^2, ...
% X1 and X2 are m x 1, and out is m x 28.
out = zeros(numel(X1), 0);
for degree = 0:6
  out = [out, X1(:) .^ (degree:-1:0) .* X2(:) .^ (0:degree)];
end
end
