% Statements that reach variables by name invalidate what they may change.
a = 1; b = 2; c = 3;
eval('a = 5;');
d = a + b;
clear b
load(input('file: ', 's'));
e = c;
