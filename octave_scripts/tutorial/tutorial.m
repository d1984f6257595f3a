% A first tour of Octave. It writes two files into the folder tutorial-output.

%% Ranges include their end
v = 1:0.1:2;
t = 0:0.01:0.98;
printf('v = %s\n', mat2str(v, 4));
printf('t has %d entries and ends at %g\n', numel(t), t(end));

%% What is in the workspace
who
whos t v

%% Folders and files
[~, ~] = mkdir('tutorial-output');
cd tutorial-output
[~, folder] = fileparts(pwd);
save new.dat v
printf('The folder %s holds %s\n', folder, strtrim(ls('*.dat')));
clear v
load new.dat
printf('v is back, with %d entries\n', numel(v));

%% Making matrices: one size means a square
printf('zeros(2) = %s\n', mat2str(zeros(2)));
printf('ones(2, 3) = %s\n', mat2str(ones(2, 3)));
printf('eye(3) = %s\n', mat2str(eye(3)));
rand('state', 1);
printf('rand(1, 3) = %s\n', mat2str(rand(1, 3), 6));

%% A dot makes an operator work entry by entry
A = [1 2; 3 4; 5 6];
C = [3 4;2 2];
printf('1 ./ C = %s\n', mat2str(1./C, 4));
printf('C .* C = %s\n', mat2str(C .* C));
printf('A * C = %s\n', mat2str(A * C));
printf('A'' = %s\n', mat2str(A'));
printf('inv(C) = %s\n', mat2str(inv(C), 4));

%% A singular matrix has no inverse, but it has a pseudo-inverse
S = [1 2; 2 4];
printf('S has rank %d, and pinv(S) = %s\n', rank(S), mat2str(pinv(S), 4));

%% A loop, and its vectorised form
theta = [1; 2; 3];
x = [1; 0.5; 4];
total = 0;
for j = 1:3
  total = total + theta(j) * x(j);
end
printf('The loop gives %g, and theta'' * x gives %g\n', total, theta' * x);

%% Two curves in one plot, saved as a picture
figure(1);
plot(t, sin(2 * pi * 4 * t));
hold on;  % without this, the next plot would replace the first
plot(t, cos(2 * pi * 4 * t), 'r');
xlabel("横坐标");
ylabel("纵坐标");
legend("线的定义", "cos");
title("图片标题");
print -dpng waves.png
close;
cd ..

%% Several figures, and several plots in one
figure(1);
w = -6 + sqrt(10) * randn(1, 10000);
hist(w, 50);
title('Normal draws with mean -6 and variance 10');

figure(2);
subplot(1, 2, 1);
plot(t, sin(2 * pi * 4 * t));
subplot(1, 2, 2);
plot(t, cos(2 * pi * 4 * t));
axis([0.5, 1, -1, 1]);
