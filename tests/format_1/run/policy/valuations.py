REACH = 20
WIDTH = 60
STEPS = 4


def _gap(chicken, car):
    return abs(car.x + STEPS * car.vx - chicken.x)


def cuts_off(chicken: Chicken, car: Car):
    """The car is in the lane above our chicken, and will soon be level with it."""
    return chicken.x < 80 and 6 < chicken.y - car.y < REACH and _gap(chicken, car) < WIDTH


def beside(car: Car, other: Car):
    """The two cars are in neighbouring lanes, one above the other."""
    return abs(car.y - other.y) < 20 and abs(car.x - other.x) < 6


def crowded(chicken: Chicken, scene: Scene):
    """How near the nearest car is."""
    nearest = min((hypot(car.x - chicken.x, car.y - chicken.y) for car in scene.all(Car)), default=200)
    if chicken.x >= 80:
        return False
    return sigmoid((25 - nearest) / 5)
