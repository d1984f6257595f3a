def coolingTime(temperature, room, target):
    minutes = 0
    while temperature > target and minutes < 240:
        temperature -= (temperature - room) / 8
        minutes += 1
    return minutes, temperature
