% Exercise 8: an anomaly is an example to which a Gaussian model gives a low density.

%% Two features, and then many
for number = 1:2
  data = load(sprintf('ex8data%d.mat', number));
  X = data.X;
  [mu, sigma2] = estimateGaussian(X);
  [epsilon, F1] = selectThreshold(data.yval, multivariateGaussian(data.Xval, mu, sigma2));
  outliers = multivariateGaussian(X, mu, sigma2) < epsilon;
  printf('%d features: epsilon %e, F1 %f, %d outliers\n', size(X, 2), epsilon, F1, sum(outliers));

  if size(X, 2) == 2
    u = linspace(min(X(:, 1)) - 1, max(X(:, 1)) + 1, 50);
    v = linspace(min(X(:, 2)) - 1, max(X(:, 2)) + 1, 50);
    [U, V] = meshgrid(u, v);
    density = reshape(multivariateGaussian([U(:), V(:)], mu, sigma2), size(U));

    figure;
    plot(X(:, 1), X(:, 2), 'bx', X(outliers, 1), X(outliers, 2), 'ro');
    hold on;
    contour(u, v, log10(max(density, realmin)), -14:3:-2);
    xlabel('x_1');
    ylabel('x_2');
    title('Contours of the density, and the outliers');
  end
end
