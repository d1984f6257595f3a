function sim = gaussianKernel(x1, x2, sigma)
% How alike two examples are: exp(-|x1 - x2|^2 / (2 sigma^2)). x1 and x2 have n entries each.
sim = kernelMatrix(x1(:)', x2(:)', sigma);
end
