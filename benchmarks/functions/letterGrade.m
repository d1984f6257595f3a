function letter = letterGrade(score)
  if score < 0 || score > 100
    error('score must be from 0 to 100');
  end
  switch floor(score / 10)
    case {9, 10}
      letter = 'A';
    case 8
      letter = 'B';
    case 7
      letter = 'C';
    otherwise
      letter = 'F';
  end
end
