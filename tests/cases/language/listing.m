% What who and whos print. A variable may have the name of its script.
v = 1:10; t = zeros(100,3); s = 'abc'; longer_name = {1,'ab'}; z = 1i; f = @sin; E=eye(3);
whos
whos v t
who v t
big = zeros(123456,1); whos big v
global g; g = 1; whos g
listing = [1 2];
