% Sums, products and what is built on them, bit for bit.
rand('state', 1);
v = rand(1, 300) * 3 - 1;
c = rand(300, 1) + 0.1;
A = rand(40, 30) - 0.3;
N = rand(5, 20, 12);
L = rand(9000, 3);
z = complex(rand(1, 40), rand(1, 40) - 0.5);
w = complex(rand(1, 40) - 0.5, rand(1, 40));
Z = complex(rand(20, 12), rand(20, 12));
s = single(v);
S = single(A);
zs = single(z);
p = v(1:12);
t = sort(c);

show_bits(sum(v), sum(A), sum(A, 2), sum(A'), sum(A', 2), sum(N, 3), sum(N, 2), sum(L));
show_bits(sum(L', 2), sum(L(:)), sum(sum(A)), sum(s), sum(S, 2), sum(z), sum(Z), sum(Z, 2));
show_bits(sum(zs), sum(s, 'double'), sum(v, 'extra'), sum([-0 -0]), sum(-0), sum([Inf 1i]));
show_bits(sum(0:0.1:7), sum(int32(v*100)), sum(int8(v*100))); % only in Octave 7
show_bits(sum(int64([9007199254740993 2])), cumsum(int32(v*100))); % only in Octave 7
show_bits(prod(int32([1 2 3])), cumprod(int8([3 50 2])), sumsq(int8([3 50]))); % only in Octave 7
show_bits(mean(int8([3 50]))); % only in Octave 7
show_bits(meansq(v), meansq(z));
show_bits(mean(v), mean(A), mean(A, 2), mean(N, 3), mean(s), mean(z), mean(Z)); % only in Octave 7
show_bits(mean(Z, 2), mean(zs), mean(c, 'g'), mean(c, 'h'), mean(A(:))); % only in Octave 7
show_bits(mean(mean(A)), mean(A > 0)); % only in Octave 7
show_bits(cumsum(A, 2), cumsum(z), cumsum(s), sumsq(v), sumsq(A, 2), sumsq(z), sumsq(s));
show_bits(prod(v), prod(A), prod(A, 2), prod(A'), prod(z), prod(Z)); % only in Octave 7
show_bits(prod(Z, 2), prod(s(1:50)), prod(zs), cumprod(z), cumprod(Z)); % only in Octave 7
show_bits(cumprod(Z, 2), cumprod(A), cumprod(zs)); % only in Octave 7
show_bits(range(A));
show_bits(var(v), var(A), var(A, 1, 2), var(z), var(Z), var(s), std(v)); % only in Octave 7
show_bits(std(A), std(A, 1), std(S), std(z), var(c, t), center(A), center(Z)); % only in Octave 7
show_bits(zscore(A), skewness(A), skewness(A, 0), kurtosis(A), kurtosis(A, 0)); % only in Octave 7
show_bits(moment(A, 3), moment(A, 3, 'c'), moment(A, 2, 'ac'), mad(A)); % only in Octave 7
show_bits(median(A), median(s), median([1e308 1.5e308]), quantile(c)); % only in Octave 7
show_bits(quantile(A, [0.1 0.37]), prctile(c, 33), iqr(c), iqr(A), rescale(v)); % only in Octave 7
show_bits(rescale(v, 2, 5)); % only in Octave 7
show_bits(norm(v), norm(L(:)), norm(t), norm(s), norm(z), norm(zs), norm(v, 1), norm(z, 1));
show_bits(norm(v, 3), norm(z, 3), norm(v, 0.5), norm(A, 'fro'), norm(Z, 'fro'), norm(A, 1));
show_bits(norm(A, inf), norm(A, 'rows'), norm(A, 'columns'), norm([Inf NaN]), norm([Inf Inf 1]));
show_bits(norm([1e200 1e200]), norm([NaN 1], inf));
show_bits(vecnorm(A), vecnorm(A, 3), vecnorm(Z), vecnorm(A, 1, 2)); % only in Octave 7
show_bits(trace(A(1:30, :)), polyarea(c, t), accumarray(ceil(c * 3), t));
show_bits(accumarray(ceil(c * 3), t, [], @mean), gradient(v, 0.1), gradient(c, t), del2(A));
show_bits(diff(z, 2), cross(z(1:3), w(1:3)), kron(z(1:3), w(1:3)));
show_bits(trapz(v), trapz(t, c), trapz(A, 2), trapz(0.1, v), trapz(z)); % only in Octave 7
show_bits(trapz(z, w), trapz(s), cumtrapz(t, c), cumtrapz(A)); % only in Octave 7
show_bits(cumtrapz(0.1, v), movmean(v, 11), movsum(v, 12), movstd(v, 11)); % only in Octave 7
show_bits(movvar(v, 11), movprod(v, 11)); % only in Octave 7
show_bits(polyval(p, v), polyval(p, z), polyval(z(1:5), w), polyval(p, 0.3), poly(z(1:5)));
show_bits(filter(p, 1, v), filter(p, 3, v), filter(p, [3 0.2 0.1], v), filter(1, [1 -0.3], v));
show_bits(filter(p, 1, s), polyint(p));
show_bits(linspace(0.1, 3, 17), logspace(0, 3, 17), linspace(z(1), w(1), 7)); % only in Octave 7
show_bits(filter(p, [1 0.2], z), filter(p, [1 0.2], A), filter(p(1:2), [1 .2 .1 .05], A, [], 2));
show_bits(filter(p(1:2), [1 .2 .1], v, [.3 .4]));
show_bits(nthargout(2, @filter, p(1:3), [1 .2 .1], v, [.3 .4]));
show_bits(nthargout(2, @filter, p(1:3), 2, v(1), [.3 .4]), filter(p(1:3), [1 .2], s));
show_bits(filter([1 1], [1 -2], ones(1, 1100)), filter(z(1:3), 2, w), filter(2, 1, A), log2(s));
show_bits(log([-0 NaN -Inf]), sum(A, 2, 'extra'));
show_bits(nthargout(3, @polyfit, c, t, 1));
show_bits(quantile(A, [.1 .37], 1, 4), quantile(A, [.1 .37], 2, 6)); % only in Octave 7
show_bits(quantile(A, [.1 .37], 1, 7), quantile(A, [.1 .37], 1, 8)); % only in Octave 7
show_bits(quantile(A, [.1 .37], 1, 9)); % only in Octave 7
show_bits(quantile([1 NaN NaN; NaN 2 NaN; NaN 3 NaN], [0 .3 1])); % only in Octave 7
show_bits(quantile(N, .3, 3), quantile(5), skewness(v), kurtosis(v)); % only in Octave 7
show_bits(skewness(z), skewness(s), beta(-1.5, 2), beta(0, 1), acotd(v)); % only in Octave 7
show_bits(atan2d(v, 2), factorial(single(0:30))); % only in Octave 7
