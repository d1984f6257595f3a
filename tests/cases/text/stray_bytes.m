% A byte that is not UTF-8 is of the same kind as the character before it.
p=@(x) printf('%s\n', mat2str(double(x)));
p(isspace(char([32 193 194 107 193]))); p(isalpha(char([193 97 193 32 193]))); p(strtrim(char([32 193 32 107 32 233]))); p(strtrim(char([193 32 107 233 32]))); p(isspace(char([32 193 169]))); p(isspace(char([32 233 97 97])));
