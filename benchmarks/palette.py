"""The palette job beside Pillow and k-means: `python -m benchmarks.palette [PICTURE ...]`."""

import io
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.cluster import KMeans
from sklearn.datasets import load_sample_image
from threadpoolctl import threadpool_limits

from benchmarks.timing import best_times, duration, hardware, markdown_table
from sheets_adapter.drawing import draw
from som_core import Lattice
from som_sheets.drawing.colours import pack, unpack
from som_sheets.palette.histogram import Histogram
from som_sheets.palette.main_colours import main_colours
from som_sheets.palette.oklab import JUST_NOTICEABLE, distances, from_oklab, to_oklab
from som_sheets.palette.pixels import read_pixels
from som_sheets.palette.sample import SAMPLE_PICTURE
from som_sheets.palette.schemas import PaletteRequest
from som_sheets.palette.training import learn
from som_sheets.palette.view import PaletteView
from tests.som_sheets.palette.logos import faults, lettered_logo

COUNTS = (5, 8, 16)
LOGO_SEEDS = range(10_000, 11_000)
LATTICE = Lattice.rectangular(20, 20)
PEAK_MEMORY = """
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from local_sheets import LocalSheets
from som_sheets.cli.targets import Target
from som_sheets.jobs.settings import Settings

with LocalSheets() as sheets, ThreadPoolExecutor(4) as pool:
    def job(path):
        book = sheets.create("Benchmark")
        target = Target(book.id, sheets.token(book, "edit"), Settings(sheets_url=sheets.url))
        target.run("palette", image=Path(path).read_bytes())
    list(pool.map(job, sys.argv[1:]))
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def ours(pixels, count):
    return [colour.number for colour in main_colours(pixels[None], Histogram.of(pixels), count)]


def pillow(method, rounds, pixels, count):
    image = Image.fromarray(unpack(pixels)[None].astype(np.uint8))
    return pack(np.reshape(image.quantize(count, method, rounds).getpalette(), (-1, 3))[:count])


def k_means_rgb(pixels, count):
    return pack(KMeans(count, random_state=0).fit(unpack(pixels)).cluster_centers_)


def k_means_oklab(pixels, count):
    return from_oklab(KMeans(count, random_state=0).fit(to_oklab(pixels)).cluster_centers_)


METHODS = {
    "SOM Sheets": ours,
    "Pillow, median cut": partial(pillow, Image.Quantize.MEDIANCUT, 0),
    "Pillow, maximum coverage": partial(pillow, Image.Quantize.MAXCOVERAGE, 0),
    "Pillow, octree": partial(pillow, Image.Quantize.FASTOCTREE, 0),
    "scikit-learn k-means, RGB": k_means_rgb,
    "scikit-learn k-means, OKLab": k_means_oklab,
}


def main_colour_table(pictures):
    """All get the same picked pixels, and are judged on every pixel of the picture."""
    errors = {name: {count: [] for count in COUNTS} for name in METHODS}
    worst, real, times = ({name: [] for name in METHODS} for _ in range(3))
    for picture in pictures:
        whole = Histogram.of(pack(np.asarray(picture)).ravel())
        pixels = read_pixels(saved(picture, "PNG", compress_level=0)).visible()
        for name, method in METHODS.items():
            for count in COUNTS:
                colours = method(pixels, count)
                gaps = np.linalg.norm(whole.points[:, None] - to_oklab(colours), axis=2).min(axis=1)
                errors[name][count].append(gaps @ whole.weights)
                real[name] += np.isin(colours, whole.colours).tolist()
                if count == 8:
                    tail = np.quantile(gaps, 0.995, weights=whole.weights, method="inverted_cdf")
                    worst[name].append(tail)
        runs = {name: partial(method, pixels, 8) for name, method in METHODS.items()}
        for name, seconds in best_times(runs, clock=time.process_time).items():
            times[name].append(seconds)
    header = ["Main colours by", *(f"Mean OKLab error, {count}" for count in COUNTS)]
    rows = [
        [
            name,
            *(f"{np.mean(errors[name][count]):.4f}" for count in COUNTS),
            f"{np.mean(worst[name]):.3f}",
            f"{np.mean(real[name]):.0%}",
            duration(np.mean(times[name])),
        ]
        for name in METHODS
    ]
    return markdown_table([*header, "99.5th percentile, 8", "In the picture", "Time, 8"], rows)


def logo_table():
    """The shares of generated logos with each fault, among eight main colours."""
    sizes = {64: "32 to 64", 256: "112 to 256", 1200: "400 to 1,200"}
    groups = {f"{kind}, {size} pixels": [] for kind in ("PNG", "Lossy") for size in sizes.values()}
    groups["All"] = []
    for logo in map(lettered_logo, LOGO_SEEDS):
        pixels = read_pixels(logo.content)
        main = main_colours(pixels.grid, Histogram.of(pixels.visible(pixels.grid.size)), 8)
        lost, shifted, added = faults(logo, [colour.number for colour in main])
        missed = to_oklab(np.concatenate([lost, shifted]))
        is_near = distances(missed, to_oklab(pixels.visible(pixels.grid.size))) < JUST_NOTICEABLE
        held = np.flatnonzero(is_near.mean(axis=1) >= 0.001)
        found = [len(each) > 0 for each in (held, lost, shifted, added)]
        size = next(name for most, name in sizes.items() if logo.side <= most)
        groups[f"{'PNG' if logo.kind == 'PNG' else 'Lossy'}, {size} pixels"].append(found)
        groups["All"].append(found)
    rows = [
        [name, str(len(found)), *(f"{share:.0%}" for share in np.mean(found, axis=0))]
        for name, found in groups.items()
    ]
    headers = ["Miss a colour that they hold", "Lose a drawn one", "Shift one", "Add one"]
    return markdown_table(["Logos", "Count", *headers], rows)


def phone_photograph(picture):
    """Twelve megapixels, with grain so that the file is as large as a phone's."""
    smooth = np.asarray(picture.resize((4000, 3000), Image.Resampling.BICUBIC))
    grain = np.random.default_rng(0).integers(-6, 7, (3000, 4000, 1), np.int16)
    return saved(
        Image.fromarray((smooth + grain).clip(0, 255).astype(np.uint8)), "JPEG", quality=92
    )


def palette_of(content):
    request = PaletteRequest(spreadsheet_id="benchmark", image=content)
    pixels = read_pixels(content)
    return pixels, learn(pixels, LATTICE, request, seed=0)


def job_without_sheets(content):
    pixels, palette = palette_of(content)
    return list(draw(PaletteView(LATTICE).draw("", "", pixels, palette), 1))


def speed_table(content):
    times = best_times(
        {
            "Pillow's full decode": lambda: Image.open(io.BytesIO(content)).load(),
            "Decode and pick pixels": lambda: read_pixels(content),
            "… and find the main colours and train the map": lambda: palette_of(content),
            "The whole job, up to the encoded batch": lambda: job_without_sheets(content),
        },
        repeats=20,
        clock=time.process_time,
    )
    decode = times["Pillow's full decode"]
    rows = [[name, duration(taken), f"{taken / decode:.2f}×"] for name, taken in times.items()]
    return markdown_table(
        [f"12-megapixel JPEG, {len(content) / 1e6:.1f} MB", "Time", "Ratio"], rows
    )


def memory_table(content, picture):
    largest = saved(picture.resize((16_320, 12_240), Image.Resampling.NEAREST), "JPEG")
    cases = {
        "One 12-megapixel JPEG": [content],
        "Eight 200-megapixel JPEGs, four at once": [largest] * 8,
    }
    rows = []
    for name, files in cases.items():
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(files[0])
            command = [sys.executable, "-c", PEAK_MEMORY, *[file.name] * len(files)]
            rows.append([name, f"{int(subprocess.check_output(command)) * 1024 / 1e6:,.0f} MB"])
    return markdown_table(["Whole process, test spreadsheet included", "Peak memory"], rows)


def main():
    paths = [SAMPLE_PICTURE, *sys.argv[1:]]
    pictures = [Image.fromarray(load_sample_image(name)) for name in ("china.jpg", "flower.jpg")]
    pictures += [Image.fromarray(np.array(Image.open(path).convert("RGB"))) for path in paths]
    content = phone_photograph(pictures[0])
    print(f"{hardware()}. CPU time on one thread; means over {len(pictures)} photographs.")
    with threadpool_limits(1):
        print(main_colour_table(pictures), speed_table(content), sep="\n\n", end="\n\n", flush=True)
        print(logo_table(), end="\n\n", flush=True)
    if sys.platform == "linux":
        print(memory_table(content, pictures[0]))


if __name__ == "__main__":
    main()
