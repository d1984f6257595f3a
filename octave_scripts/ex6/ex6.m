% Exercise 6: support vector machines with linear and Gaussian kernels.

%% With a large C the boundary bends over backwards for a single outlier
data = load('ex6data1.mat');
for C = [1, 100]
  figure;
  plotBoundary(data.X, data.y, C, 0);
  title(sprintf('Linear kernel, C = %g', C));
end

%% The Gaussian kernel follows any shape
printf('Kernel of [1 2 1] and [0 4 -1] with sigma 2: %f\n', gaussianKernel([1 2 1], [0 4 -1], 2));
data = load('ex6data2.mat');
figure;
plotBoundary(data.X, data.y, 1, 0.1);
title('Gaussian kernel, C = 1, sigma = 0.1');

%% Choose C and sigma on a validation set
data = load('ex6data3.mat');
[C, sigma] = dataset3Params(data.X, data.y, data.Xval, data.yval);
printf('Best on the validation set: C = %g, sigma = %g\n', C, sigma);
figure;
plotBoundary(data.X, data.y, C, sigma);
title(sprintf('Gaussian kernel, C = %g, sigma = %g', C, sigma));
