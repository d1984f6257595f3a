% Statistics, fields, geometry, dates, text and sound for a first course.
x = [4 8 6 -1 -2 -3 -1 3 4 5];
A = [1 5 2; 7 3 3; 4 4 9; 0 2 8];
for name = {'movmean', 'movmedian', 'movsum', 'movprod', 'movmax', 'movmin', 'movvar', 'movstd'}
  show(@() feval(name{1}, x, 3));
  show(@() feval(name{1}, x', 4));
  show(@() feval(name{1}, A, [1 0]));
end
show(@() movmean([1 NaN 3 4 5], 3));
show(@() movmax([1 NaN 3 4 5], 3));
show(@() ranks(x));
show(@() ranks(A, 2, 'dense'));
show(@() ranks(x, 2, 1));
show(@() spearman(x, x .^ 2));
show(@() spearman(A));
show(@() kendall(x, x .^ 2));
show(@() kendall(A));
show(@() iqr(x));
show(@() iqr(A));
show(@() iqr(A, 2));
show(@() moment(x, 3));
show(@() moment(A, 3, 'c'));
show(@() moment(A, 3, 'ac', 2));
show(@() moment(x, 3, 'a'));
show(@() moment(x, 3, 'r'));
show(@() moment(x, 3, 'ar'));
show(@() rescale(A));
show(@() rescale(x, -1, 1));
show(@() rescale([2 2]));
[X, Y] = meshgrid([0 1 3 4], [0 2 3]);
show(@() divergence(X .^ 2, X .* Y));
show(@() divergence(X, Y, X .^ 2, X .* Y));
show(@() curl(X, Y, Y .^ 2, X .* Y));
show(@() curl(Y .^ 2, X .* Y), 2);
[X, Y, Z] = meshgrid([0 1 3], [0 2], [1 2 4]);
show(@() divergence(X, Y, Z, X .^ 2, X .* Y, Z .* Y));
show(@() curl(X, Y, Z, Z .^ 2, X .* Y, Z .* Y), 3);
show(@() del2(magic(5)));
show(@() del2(magic(4), 0.5, 2));
show(@() convhull([0 1 1 0 0.5], [0 0 1 1 0.5]), 2);
show(@() convhull(x, [3 1 4 1 5 9 2 6 5 3]));
show(@() inpolygon([0.5 1 2 0], [0.5 0.5 0 0], [0 1 1 0], [0 0 1 1]), 2);
show(@() [rotx(30) roty(45) rotz(100)]);
show(@() interpft([1 3 2 5], 7));
show(@() interpft(x', 4));
show(@() interpft(A, 8));
show(@() fftfilt([1 2 1] / 4, x));
show(@() fftfilt([1 1], A));
show(@() [sinint([0 1 -2]) cosint([1 -2]) dawson(1)]);
show(@() [airy(1) airy(2, [0 1])]);
show(@() legendre(2, [0 0.5 1]));
show(@() legendre(0, [0; 0.5]));
show(@() legendre(1, [0 0.1; 0.5 1]));
show(@() bincoeff([5 4 2 0.5], [2 0 3 2]));
show(@() humps([0.3 1]));
show(@() humps(), 2);
show(@() sombrero(5));
show(@() ols([1; 2; 4; 3], A(:, 1:2)), 3);
show(@() lscov(A, [1; 2; 4; 3]));
show(@() lscov(A, [1; 2; 4; 3], [1; 2; 3; 4]));
show(@() subspace(A(:, 1), A(:, 2:3)));
show(@() cplxpair([3, 1 + 2i, -1, 1 - 2i, -2 - 1i, -2 + 1i]));
show(@() cplxpair([1i 2]));
show(@() datevec(datenum(2024, 2, 29, 13, 5, 30)));
show(@() datevec([730000; 730400.5]), 6);
show(@() weekday(738000 + (0:6)), 2);
show(@() weekday(738000, 'long'), 2);
show(@() eomday([1900 2000 2023 2024], 2));
show(@() eomday(2023, 1:12));
show(@() is_leap_year(2024));
for kind = {'alpha', 'cntrl', 'graph', 'print', 'ascii', 'wspace'}
  show(@() isstrprop(sprintf('a1 ,\t'), kind{1}));
end
show(@() strchr('hello world', 'lo'));
show(@() strchr('hello', 'z'));
show(@() erase('abababa', 'aba'));
show(@() erase({'one two', 'two'}, {'two', 'o'}));
show(@() strtrunc({'abcdef', 'a'}, 3));
show(@() strtrunc(['abc'; 'def'], 2));
show(@() symvar('x^2 + y * pi + sin(t)'));
show(@() vectorize('x^2 * y / 3.^z'));
show(@() [index('banana', 'an') index('banana', 'an', 'last') index('banana', 'x')]);
show(@() realpow([2 3], 2));
show(@() realpow(-2, 0.5));
show(@() vech(magic(3)));
show(@() hex2num({'4005bf0a8b145769', 'c0'}));
show(@() periodogram(x, [], 16), 2);
show(@() periodogram(x', hamming(10), 11, 100), 2);
show(@() size(periodogram(x)));
show(@() griddata([0 1 0 1.2], [0 0 1 1], [0 1 4 2], [0.5 0.1 3], [0.25; 0.8]));
show(@() griddata([0 1 0 1.2], [0 0 1 1], [0 1 4 2], [0.4 0.9], [0.25 0.8], 'nearest'));  % only in Octave 7
show(@() griddata([0 1 0 1.2], [0 0 1 1], [0 1 4 2], [0.4 0.9], [0.25 0.8]));  % only in Octave 7
show(@() rose([0.1 0.2 3 -1 7], 4), 2);
show(@() ellipsoid(1, 2, 3, 4, 5, 6, 3), 3);
show(@() [0 3 -13; 0 -Inf Inf; 0 0 NaN] \ [1; 2; 3]);
show(@() [0 3 Inf; 0 NaN 1; 0 0 1] \ [1; 2; 3]);
show(@() sum(1 ./ (1:20000)), 1, 17);
formula = inline('x^2');
formula  % only in Octave 7
show(@() {class(formula), char(formula), isa(formula, 'function_handle')});
show(@() feval(vectorize(formula), [1 2]));
celldisp({1, 'a'; [1 2], {2}}, 'c');

samples = [0 0.5 -0.5 1 -1 2 0.3 -0.3 1e-4 -1e-4];
for bits = [8 16]
  audiowrite('tone.wav', [samples; -samples]', 8000, 'BitsPerSample', bits);
  show(@() audioread('tone.wav'), 2);
  show(@() audioread('tone.wav', [2 4], 'native'));
end
audiowrite('tone.wav', int16([1 -200 32767]), 44100);
show(@() audioread('tone.wav'), 2);
