1;

% Print 1 if the assertion holds and 0 if it does not.
function t(varargin)
  try
    assert(varargin{:});
    printf('1');
  catch
    printf('0');
  end
end

t(true); t(2); t(false); t([1 0]); t([]); t('a'); t({1}); t(true, 'x'); t(false, 'x'); disp('');
t(1, 1); t(1, 2); t([1 2], [1; 2]); t([1 1], 1); t([], []); t([], zeros(0, 3)); disp('');
t(1, 1.05, 0.1); t(1, 2, 0.1); t(100, 105, -0.1); t(1, 2, -0.1); t(1e-3, 0, -0.1); disp('');
t([1 2], [1.1 2], [0.2 0]); t([1 2], [1 2.1], [0.2 0]); t(1, 1 + eps); t(1, 1 + eps, eps); disp('');
t(single(1), 1); t(single(1), 1, 0); t(true, 1); t(1, true); t(true, true); t(int8(1), 1); disp('');
t(int8(1), 1.4, 0.1); t(uint8(5), uint8(1), 1); t(single(0.1), 0.1, 1e-12); t(int8(3), int8(3)); disp('');
t('a', 'a'); t('a', 'b'); t(97, 'a'); t('a', 97); t('', []); t('', 'a'(1:0)); t('', ''); disp('');
t(NaN, NaN); t(NaN, str2double('NA')); t(NaN, 1, 1); t(Inf, Inf); t(Inf, -Inf, 1); t(1, Inf, 1); disp('');
t(1i, 1i); t(complex(1, 0), 1); t(complex(1, 0), 1, 0.1); t(complex(NaN, 1), complex(NaN, 2)); disp('');
t({1, 'a'}, {1, 'a'}); t({1}, {2}); t({1}, 1); t(1, {1}); t({1}, {1.05}, 0.1); disp('');
t({single(1)}, {1}); t({true}, {1}); t({1, 2}, {1; 2}); t({{'a'}}, {{'b'}}); disp('');
t(struct('a', 1, 'b', 2), struct('b', 2, 'a', 1)); t(struct('a', 1), struct('a', 2)); disp('');
t(struct('a', 1), struct('b', 1)); t(struct('a', single(1)), struct('a', 1)); disp('');
t(@sin, @sin); t(@sin, @cos); disp('');
