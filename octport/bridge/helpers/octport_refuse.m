function octport_refuse (name)
  error ("octport:no-keyboard", "%s: nobody can answer while Python is calling Octave", name);
end
