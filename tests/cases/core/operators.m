% Operators on every class, called by name.
A = [1 2 3; 4 5 6]; N = reshape(1:12, 2, 3, 2); S = [4 1; 2 3]; c = {1};
% Broadcasting, with trailing dimensions
show(plus(A, [10; 20])); show(minus(N, [1 2 3])); show(times('abc', reshape(1:3, 1, 1, 3)));
show(gt(A, N)); show(plus(zeros(0, 3), [1 2 3])); show(plus(1, 2, 3)); show(ldivide(2, A));
show(bsxfun(@minus, A, [1 2 3])); show(bsxfun(@(a, b) a - sum(b), A, [1; 2]));
% Classes
show(plus(true, true)); show(minus('a', '0')); show(plus(single(1), 2)); show(uplus('a')); show(uminus(true));
show(plus(uint8(200), 100)); show(minus(uint8([5 250]), 10)); show(rdivide(int32(7), int32(2)));
show(rdivide(int8([-5 5 0]), 0)); show(times(int8(5), 0.5)); show(times(int8(-5), 0.5)); show(uminus(int8(-128)));
show(minus(intmax('int64'), 1)); show(times(int64(3037000499), int64(3037000499))); show(power(int64(3), 39));
show(power(int8(2), [2 7 -1])); show(eq(int8(1), int16(1))); show(eq(single(0.1), 0.1));
show(gt(intmax('int64'), minus(intmax('int64'), 1))); show(mpower(10, 30)); show(rdivide([1 -1 0], 0));
% Complex numbers
show(power(-8, 1 / 3)); show(power([-8 4], [2 0.5])); show(mpower(1i, 2)); show(minus([1 + 2i, 3], [2i, 0]));
show(times([1.1 + 2.3i, 3.7 - 0.9i], [1.1 - 2.3i, 3.7 + 0.9i])); show(rdivide([1.1 + 2.3i, 3i], [1.1 + 2.3i, 3i]));
show(lt([1i, 3i, -2i], 2i)); show(ctranspose([1i 2])); show(transpose([1i 2]));
% Logic
show(and([1 0 2], [1; 0])); show(or(0, 'a')); show(xor([1 0], [1 1])); show(not([0 2])); show(eq('hello', 'l'));
% Matrices
show(mtimes(S, A)); show(mtimes([1 2], [3; 4])); show(mtimes(zeros(2, 0), zeros(0, 3))); show(mpower(S, 3));
show(mpower(S, -1)); show(mpower(S, 0.5)); show(mpower(2, S)); show(mrdivide([1 2], S));
show(mldivide(S, [1; 2])); show(mldivide([2 1; 1 2], [1; 3])); show(mldivide([1 2; 0 4], [1; 3]));
show(mldivide([1 1; 1 2; 1 4], [1; 2; 2])); show(mldivide([1 2; 2 4], [1; 2]));
mldivide([1 2; 2 4], [1; 2]); [~, id] = lastwarn(); disp(id);
show(mtimes(eye(2), Inf)); show(mtimes(eye(2), [Inf 1; 2 3])); show(mldivide(diag([2 0]), [1; 1]));
disp(typeinfo(mtimes(eye(2), 2))); disp(typeinfo(plus(eye(2), 1))); disp(typeinfo(fliplr(eye(3))));
% Ranges
show(colon(0, 0.1, 0.3)); show(colon(3.2, 0.01, 3.21)); show(colon(1.9, -0.05, 1.85)); show(colon(5, 1)); show(colon(1, 0, 3)); show(colon(10, -3, 0));
show(colon([2 9], [4 1])); show(colon('a', 'e')); show(colon(int8(1), 3)); show(colon(single(1), 3)); show(colon(1, NaN));
% Errors
try, plus(A, [1 2]); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, times(A, [1 2]); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, eq('abc', 'ab'); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, mtimes(A, A); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, mldivide(A, [1 2]); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, plus(c, 1); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, plus(int8(1), int16(1)); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, not(NaN); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, transpose(N); disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, mpower(A, 2); disp('no error'); catch err, printf('[%s]\n', err.identifier); end
