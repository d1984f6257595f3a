% Scripts that call scripts, and functions in other files and folders.
x = [1 2 3]; before = x;
settings
disp([x; before]); disp(rate); disp(from_script(2));
run('settings.m'); disp(x);
disp(in_function());
disp([is_even(6), is_even(3)]);
[a, b] = outer(2)
addpath('helpers'); disp(faraway(4)); disp(feval('faraway', 1));
disp(time(2)); disp(bisect(8));
outer = outer(1); disp(outer);
selfish;
selfish(2)
