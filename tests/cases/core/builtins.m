% Constructors, and functions of shape and class.
A = [1 2 3; 4 5 6]; v = [7 8 9]; N = reshape(1:12, 2, 3, 2); c = {1, 'a'}; s = struct('a', {1, 2});
show(zeros(2)); show(zeros(2, -1)); show(zeros([1 2 2])); show(ones(1, 2, 'int8')); show(ones(2, 1, 1)); show(eye(2, 3));
show(cell(1, 2)); show(true(1, 2)); show(false(0)); show(pi(1, 2)); show(NaN(1, 2, 'single')); show(Inf(1)); show(isna(NA)); show(i);
show(eps); show(eps([1 1000 0 Inf])); show(eps('single')); show(realmax); show(realmin('single')); show(flintmax);
show(intmax); show(intmin('int8')); show(intmax('int64')); show(zeros(1, 2, 'like', single(1)));
show(linspace(0, 1, 5)); show(linspace(0, 1, 1)); show(linspace([1; 2], 3, 3)); show(linspace(0, 2i, 3)); show(logspace(0, 2, 3));
[x, y] = meshgrid(1:3, [4 5]); show(x); show(y); [x, y, z] = ndgrid(1:2); show(y); show(z);
show(repmat(v, 2, 2)); show(repmat('ab', 1, 2)); show(repmat(c, 2, 1)); show(repmat(A, [1 1 2])); show(repmat(s, 2, 1));
show(repelem(v, 2)); show(repelem(A, 1, [1 0 2])); show(repelems(v, [1 3; 2 1]));
show(reshape(A, [], 2)); show(reshape(N, [3 4])); show(resize(A, 3, 2)); show(postpad(v, 5)); show(prepad(v, 2));
show(permute(N, [3 1 2])); show(ipermute(N, [3 1 2])); show(squeeze(N(1, 2, :))); show(vec(A)); show(shiftdim(N, 1));
show(horzcat(v, [], 1)); show(vertcat(A, v)); show(cat(3, A, A)); show(cat(3, [], [], 1, 2)); show(horzcat(c, 2)); show(vertcat());
show(diag(v)); show(diag(v, -1)); show(diag(A)); show(diag(A, 1)); show(tril(A)); show(triu(A, 1)); show(blkdiag(A, 1));
show(flip(v)); show(fliplr('abc')); show(flipud(A)); show(flip(N, 3)); show(rot90(A)); show(rot90(A, -1));
show(circshift(v, 1)); show(circshift(A, -1, 2)); show(circshift(A, [1 1])); show(sub2ind([2 3], [1 2], [3 1]));
[x, y] = ind2sub([2 3], [2; 5]); show(x); show(y); [x, y] = size(N); show([x y]);
show(size(N)); show(size(A, 3)); show(size(N, [1 3])); show(size('')); show(numel('é')); show(length(zeros(0, 3))); show(ndims(N));
for value = {1, v, v', A, [], N, 'ab', c, s, true, int8(1), single(1i), @sin}
  x = value{1};
  printf('%d', isempty(x), isscalar(x), isrow(x), iscolumn(x), ismatrix(x), issquare(x), ...
         isnumeric(x), isreal(x), iscomplex(x), islogical(x), ischar(x), iscell(x), isstruct(x), ...
         isfloat(x), isinteger(x), isa(x, 'numeric'), is_function_handle(x), size_equal(x, v));
  printf(' %s\n', class(x));
end
show([isequal(v, [7 8 9], int8(v)), isequal(v, v'), isequal('a', 97), isequal(NaN, NaN), isequaln(NaN, NaN)]);
show([isequal(c, {1, 'a'}), isequal(c, {1, 'b'}), isequal(struct('a', 1, 'b', 2), struct('b', 2, 'a', 1))]);
show([isindex(3), isindex(3, 2), isindex(0), isindex(1.5)]);
show(int8([2.5 -2.5 200 NaN])); show(uint8(-1)); show(int32(0.49999999999999994)); show(int64(5)); show(double('a'));
show(single(pi)); show(logical([2 0])); show(cast(300, 'uint8')); show(typecast(single(1), 'uint8')); show(swapbytes(uint16(1)));
show(complex(1, 0)); show(complex([1 2], 3)); show(iscomplex(complex(1, 0) + 1));
show(idivide(int32([7 9]), int32(2))); show(idivide(int32([7 -7]), int32(2), 'floor')); show(idivide(int32(7), int32(2), 'ceil'));
show(bitand(12, [10 4])); show(bitor(uint8(1), 6)); show(bitxor(5, 3)); show(bitshift(10, [-2 2])); show(bitshift(uint8(255), 1));
show(bitcmp(uint8(5))); show(bitget(5, 1:3)); show(bitset(uint8(5), 2)); show(bitset(5, 1, 0));
show(merge(v > 7, v, 0)); show(subsref(s, substruct('()', {2}, '.', 'a'))); show(subsasgn(A, substruct('()', {':', 1}), 0));
try, reshape(A, 4, 2); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, reshape(A, [], 4); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, logical(NaN); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, sub2ind([2 3], 3, 1); disp('no error'); catch err, printf('[%s]\n', err.identifier); end
try, zeros(2.5); disp('no error'); catch err, printf('[%s]\n', err.identifier); end
try, vertcat(A, 1); disp('no error'); catch err, printf('[%s]\n', err.identifier); end
try, permute(A, [1 1]); disp('no error'); catch err, printf('[%s]\n', err.identifier); end
disp([size(NaN(1, -Inf)), size(zeros(-Inf, 2)), size(cell(1, -Inf))]);
try, zeros(-Inf); catch err, disp(err.message); end
