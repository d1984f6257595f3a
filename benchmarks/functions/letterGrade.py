def letterGrade(score):
    if score < 0 or score > 100:
        raise ValueError("score must be from 0 to 100")
    if score >= 90:
        return "A"
    if score >= 80:
        return "B"
    return "C" if score >= 70 else "F"
