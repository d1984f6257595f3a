function octport_save_cases (option, file, octport_cases)
  % Write the arguments that the driver script of effects.py loads.
  save (option, file, "octport_cases");
end
