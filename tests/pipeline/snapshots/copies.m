% A value is copied only where a later write could show through another name.
a = [1 2 3];
read_only = a;
b = a + 1;
written = b;
written(1) = 0;
kept = {written};
written(2) = 0;
