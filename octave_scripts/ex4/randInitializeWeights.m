function W = randInitializeWeights(L_in, L_out)
% Small random weights, uniform between -0.12 and 0.12, so that no two units start alike.
% W is L_out x (L_in + 1): its first column is for the bias.
W = 0.12 * (2 * rand(L_out, L_in + 1) - 1);
end
