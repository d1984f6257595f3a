% Run by references.m, and valid alone.
if ~exist('a', 'var'), a = [1 2]; end
a(1) = 9;
copy_of_a = a
