"""The eBoT paper's two plots of frame confidence, its figures 6 and 7."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from bench.ebot_trace import Tracked

IN_VIEW, HIDDEN = "#2a6fbb", "#d1495b"


def save(figure: Figure, file: Path) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):  # Small, and the same from run to run.
        figure.savefig(file, metadata={"Date": None})


def plot_confidence_by_presence(chats: Sequence[Tracked], file: Path) -> None:
    confidences: dict[bool, list[float]] = {True: [], False: []}
    for chat in chats:
        for bag in chat.bags:
            in_view = chat.in_view(bag)
            for vote in bag["prototype"]:
                confidences[vote["frame"] in in_view].append(vote["confidence"])

    figure = Figure(figsize=(7, 2.8), layout="constrained")
    axes = figure.subplots()
    for seen, name, colour in ((True, "Face in view", IN_VIEW), (False, "Hidden or away", HIDDEN)):
        label = f"{name} ({len(confidences[seen])})"
        axes.hist(
            confidences[seen], bins=40, range=(0, 0.8), histtype="stepfilled", alpha=0.6, color=colour, label=label
        )
    axes.axvline(chats[0].trace["constants"]["occlusion-level"], color="black", linewidth=1, label="L")
    axes.set(xlabel="Frame confidence", ylabel="Prototypes' frames", xlim=(0, 0.8))
    axes.legend(frameon=False)
    save(figure, file)


def plot_confidence_in_time(chat: Tracked, file: Path) -> None:
    figure = Figure(figsize=(7, 0.8 + 1.4 * len(chat.bags)), layout="constrained")
    rows = figure.subplots(len(chat.bags), sharex=True, sharey=True, squeeze=False)[:, 0]
    for number, (axes, bag) in enumerate(zip(rows, chat.bags, strict=True), 1):
        confidences = {vote["frame"]: vote["confidence"] for vote in bag["prototype"]}
        hidden = sorted(confidences.keys() - chat.in_view(bag))
        axes.plot(list(confidences), list(confidences.values()), ".-", color=IN_VIEW, label="Frame confidence")
        axes.plot(hidden, [confidences[frame] for frame in hidden], "*", color=HIDDEN, ms=10, label="Hidden or away")
        axes.axhline(chat.trace["constants"]["occlusion-level"], color="black", linewidth=1, label="L")
        axes.set_ylabel(f"Prototype {number}")
    rows[-1].set_xlabel("Frame")
    figure.legend(*rows[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    save(figure, file)
