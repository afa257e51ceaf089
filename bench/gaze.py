"""Times the reading of an hour of gaze at 200 Hz, in each kind of file: python -m bench.gaze SCRATCH_FOLDER"""

import random
import struct
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

SAMPLES = 3600 * 200
START_NS = 1_680_000_000_123_456_789
PROGRAM = Path(__file__).parent.parent / "build" / "bin" / "gaze_bench"
IDS = "6f2c1d9e-3b7a-4c58-9e01-5a8d2f7b4c36,0b9e7d52-81c4-4f6a-a3d7-c2e5f1098b74"
NEON_HEADER = (
    "section id,recording id,timestamp [ns],gaze x [px],gaze y [px],worn,fixation id,blink id,azimuth [deg],"
    "elevation [deg]\n"
)
CORE_HEADER = "gaze_timestamp,world_index,confidence,norm_pos_x,norm_pos_y,base_data" + ",three_d" * 15 + "\n"
THREE_D = ",".join(str(random.Random(seed).random()) for seed in range(15))


def neon_row(i: int, x: float, y: float) -> bytes:
    return f"{IDS},{START_NS + i * 5_000_000},{1600 * x:.3f},{1200 * y:.3f},1.0,{i // 60},,{x},{y}\n".encode()


def core_row(i: int, x: float, y: float) -> bytes:
    time_s = 5000.123456 + i / 200
    return f"{time_s},{i * 3 // 20},{x},{x},{y},{time_s}-0 {time_s}-1,{THREE_D}\n".encode()


def word(text: str) -> bytes:
    return bytes([0xA0 + len(text)]) + text.encode()


def number(value: float) -> bytes:
    return b"\xcb" + struct.pack(">d", value)


VECTORS = b"".join(word(f"vector_3d_{i}") + b"\x93" + number(0.5) * 3 for i in range(5))
PUPILS = word("base_data") + b"\x92" + (b"\x8f" + VECTORS * 3) * 2


def core_record(i: int, x: float, y: float) -> bytes:
    message = b"\x89" + VECTORS + word("norm_pos") + b"\x92" + number(x) + number(y) + word("confidence") + number(x)
    message += word("timestamp") + number(5000 + i / 200) + PUPILS
    return b"\x92" + word("gaze.3d.01.") + b"\xc5" + struct.pack(">H", len(message)) + message


def measure(file: Path, header: str, row: Callable[[int, float, float], bytes]) -> None:
    places = random.Random(1)
    with file.open("wb") as out:
        out.write(header.encode())
        out.writelines(row(i, places.random(), places.random()) for i in range(SAMPLES))
    print(f"{file.name}, {file.stat().st_size / 1e6:.0f} MB: ", end="", flush=True)
    subprocess.run([PROGRAM, file.parent], check=True)
    file.unlink()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    measure(folder / "gaze.csv", NEON_HEADER, neon_row)
    measure(folder / "gaze_positions.csv", CORE_HEADER, core_row)
    measure(folder / "gaze.pldata", "", core_record)
