"""Scripted captures with a sensors.csv."""

import machine  # noqa: F401 (it puts the other suites on the path)
from synthetic import COLUMNS, Synthetic, pipeline, write_csv

SECOND = 1_000_000_000
FRAME_NS = SECOND // 10


def sample(clock_mhz=2000, busy_pct=100, throttle="none", **cells):
    usual = {"memory_clock_mhz": 1000, "temperature_c": 70, "power_mw": 200_000}
    usual |= {"power_limit_mw": 250_000, "read_ns": 1000}
    return usual | {"clock_mhz": clock_mhz, "busy_pct": busy_pct, "throttle": throttle} | cells


def capture_with(parent, samples, seconds=None, has_frames=True, name="game-1", **facts):
    """Ten frames a second, and a sample in the middle of each second."""
    capture = Synthetic(**facts)
    for _ in range(10 * (seconds or len(samples))):
        capture.submit(pipeline("lit", FRAME_NS))
        if has_frames:
            capture.end_frame()
    folder = capture.write(parent, name)
    rows = [{"time_ns": i * SECOND + SECOND // 2} | each for i, each in enumerate(samples)]
    if rows:
        write_csv(folder / "sensors.csv", COLUMNS["sensors"], rows)
    return folder


def overheating():
    """Twenty seconds, of which the five from 0:10 are throttled."""
    hot = sample(1500, throttle="heat", temperature_c=95)
    return [sample()] * 10 + [hot] * 5 + [sample()] * 5
