% Empty, logical, integer and text arguments: the class and size of each result, or an error.
1;
function describe(varargin)
  try
    results = cell(1, varargin{1});
    [results{:}] = feval(varargin{2:end});
    printf('%s', varargin{2});
    for result = results, printf(' %s %s', class(result{1}), mat2str(size(result{1}))); end
    printf('\n');
  catch
    printf('%s error\n', varargin{2});
  end
end
row = [1 2 4]; mask = [true false true]; integers = int32(row); square = [2 1; 1 3];
for name = {'deg2rad', 'rad2deg', 'nextpow2', 'expint', 'cosint', 'is_leap_year', 'upper', 'isprime'}
  for argument = {true, mask, integers, row, [], zeros(0, 3), false(0, 0)}
    describe(1, name{1}, argument{1});
  end
end
for name = {'mod', 'rem', 'atan2', 'hypot', 'lcm', 'dot', 'setxor', 'intersect', 'numel'}
  describe(1, name{1}, mask, row); describe(1, name{1}, row, mask); describe(1, name{1}, true, 2);
  describe(1, name{1}, [], []); describe(1, name{1}, row, row);
end
for name = {'mean', 'median', 'mode', 'meansq', 'vecnorm', 'polyint', 'bitshift'}
  describe(1, name{1}, row, []); describe(1, name{1}, row, 2);
end
for name = {'eig', 'expm', 'sqrtm', 'schur'}
  describe(1, name{1}, square > 1); describe(1, name{1}, zeros(0, 3)); describe(1, name{1}, square);
end
describe(1, 'eig', int32(square)); describe(1, 'eig', square, 'vector'); describe(1, 'chol', square, 'lower');
describe(1, 'chol', square, 2); describe(1, 'polyval', row, int32(2)); describe(1, 'polyval', row, true);
describe(1, 'rot90', square, true); describe(1, 'std', row, true); describe(1, 'std', square, [], 2);
describe(1, 'setxor', zeros(0, 1), row); describe(1, 'setxor', int32([]), row);
describe(1, 'intersect', int32([]), row); describe(2, 'setdiff', 2, 2); describe(2, 'setdiff', zeros(1, 0), row);
describe(1, 'diff', zeros(0, 1)); describe(1, 'diff', true); describe(2, 'mode', []);
describe(1, 'find', [] == 1); describe(2, 'find', [] == 1); describe(1, 'find', []);
describe(1, 'norm', single([])); describe(1, 'bin2dec', ''); describe(1, 'interpft', 1, 2);
describe(2, 'residue', row, 2); describe(1, 'toeplitz', integers, integers);
for name = {'beta', 'betaln', 'bincoeff', 'gammainc', 'lcm'}
  describe(1, name{1}, row, row'); describe(1, name{1}, row, 2);
end
describe(1, 'skewness', row, 2); describe(1, 'mad', row, 2); describe(1, 'mad', row, 1);
disp(numel(row, mask)); disp(lsqnonneg(zeros(0, 2), zeros(0, 1))');
disp(mod(double(row > 1), 2)); disp(dot(double(mask), row)); disp(mod(sum(row > 1), 2));
try, disp(mod(row > 1, 2)); catch, disp('error'); end
try, disp(mod(row(2) > 1, 2)); catch, disp('error'); end
try, disp(atan2(row > 1, 2)); catch, disp('error'); end
try, disp(dot(mask, row)); catch, disp('error'); end
try, disp(sind(mask)); catch, disp('error'); end
