function plotData(x, y)
% Draw the examples as crosses. x and y are m x 1.
plot(x, y, 'rx');
xlabel('Feature x');
ylabel('Target y');
end
