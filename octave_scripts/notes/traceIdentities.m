function gaps = traceIdentities(A, B, C)
% The largest difference between the two sides of each identity behind the normal equation:
%   tr AB = tr BA;  tr ABC = tr CAB = tr BCA;
%   the gradient in A of tr AB is B';  that of tr ABA'C is CAB + C'AB'.
% A, B and C are n x n, and gaps is 5 x 1, rounded to six places.
linear = computeNumericalGradient(@(A) trace(A * B), A) - B';
quadratic = computeNumericalGradient(@(A) trace(A * B * A' * C), A) - (C * A * B + C' * A * B');
gaps = [trace(A * B) - trace(B * A);
        trace(A * B * C) - trace(C * A * B);
        trace(A * B * C) - trace(B * C * A);
        max(abs(linear(:)));
        max(abs(quadratic(:)))];
gaps = round(abs(gaps) * 1e6) / 1e6;
end
