function A = warmUpExercise()
% The 5 x 5 identity matrix.
A = eye(5);
end
