"""From the figures to a plain answer: can this database be trusted?"""

from typing import Literal

from collarette.core.settings import Json

Status = Literal["pass", "fail", "note", "skipped"]
Answer = tuple[Status, str]

MOST_REFUSED = 0.2
"""The share of images without an iris past which a database fails, with one image to spare."""
CHANCE = 0.5
"""The equal error rate of guessing. A bound that is no lower says nothing."""
WORST_EER = 0.25
"""Half way to chance. Hard sets stay well under it, and shuffled labels give one half."""
SURELY_POOR_EER = 0.2
"""The EER's interval must also lie above this, or a small, hard database could fail by luck."""
MOST_MISMATCHED = 0.75
"""Or this share of images must match nothing of their label, which one identity can show too."""
ALIKE = 2.0
"""The factor within which d' and degrees of freedom count as like the reference's."""


def judge(result: Json) -> Json:
    """The verdict, its summary and each check, from the figures of a result."""
    answers = {
        "acquisition": ("Images show irises", _acquisition(result)),
        "texture": ("Texture is an iris's", _texture(result)),
        "labels": ("Images match their labels", _labels(result)),
        "duplicates": ("Identities are distinct", _duplicates(result)),
        "leaks": ("No reference eye leaks", _leaks(result)),
        "likeness": ("Like the reference", _likeness(result)),
    }
    checks = [
        {"name": name, "title": title, "status": status, "message": message}
        for name, (title, (status, message)) in answers.items()
    ]
    faults = [check["message"] for check in checks if check["status"] == "fail"]
    if faults:
        summary = " ".join(["Do not trust this database as it is.", *faults])
        return {"verdict": "fail", "summary": summary, "checks": checks}
    skipped = [check["name"] for check in checks if check["status"] == "skipped"]
    summary = "No fault was found in this database."
    if notes := sum(check["status"] == "note" for check in checks):
        summary += f" {counted(notes, 'check has a note', 'checks have notes')}."
    if skipped:
        summary += f" Not checked: {', '.join(skipped)}."
    return {"verdict": "pass", "summary": summary, "checks": checks}


def counted(count: int, one: str, many: str) -> str:
    """A number with its noun and verb."""
    return f"1 {one}" if count == 1 else f"{count:,} {many}"


def percent(rate: float) -> str:
    """A fraction as a percentage with two or three significant digits, and never an exponent."""
    if not rate:
        return "0%"
    decimals = next((n for n in range(1, 12) if 100 * rate >= 10 ** (1 - n)), 12)
    return f"{100 * rate:.{decimals}f}%"


def equal_error(matcher: Json) -> str:
    """A matcher's EER in words, as a bound where no error was seen."""
    below = matcher["eer_below"]
    if not below:
        return percent(matcher["eer"])
    return f"< {percent(below)}" if below < CHANCE else "too few pairs"


def _acquisition(result: Json) -> Answer:
    failures, images = result["failures"], result["images"]
    if not failures:
        return "pass", f"An iris was found in every image ({images:,})."
    message = f"No iris was found in {failures:,} of {counted(images, 'image', 'images')}."
    failed = failures == images or failures > 1 + MOST_REFUSED * images
    return ("fail" if failed else "note"), message


def _texture(result: Json) -> Answer:
    texture = result["texture"]
    if texture is None:
        return "skipped", "No sampled image showed an iris."
    if texture["reason"]:
        return "skipped", texture["reason"]
    if texture["iris_like"]:
        return "pass", "The texture has structure that smoothed noise lacks."
    if texture["score"] + texture["margin"] > texture["threshold"]:
        return "note", "The texture has little structure, but too few images to call it noise."
    return "fail", "The iris texture cannot be told from smoothed noise."


def _labels(result: Json) -> Answer:
    gabor, strays = result["matchers"]["gabor"], result["own_label"]["mismatched"]
    if not gabor["genuine"]["pairs"]:
        if not result["identities"]:
            return "skipped", "The images have no identity labels."
        return "skipped", "No identity has two usable images."
    notes = []
    if strays:
        notes.append(
            f"{counted(strays, 'image does not match its', 'images do not match their')} label."
        )
    if repeated := result["own_label"]["repeated_pairs"]:
        notes.append(
            f"{counted(repeated, 'genuine pair is', 'genuine pairs are')} one image twice."
        )
    status: Status = "note" if notes else "pass"
    message = " ".join(notes) or "Every image matches its own label."
    usable = result["images"] - result["failures"] - result["unlabelled"]
    scattered = strays > MOST_MISMATCHED * usable
    if gabor["eer"] is None:
        return ("fail" if scattered else status), message
    if gabor["eer"] > WORST_EER and (scattered or gabor["eer_interval"][0] > SURELY_POOR_EER):
        return "fail", f"The labels say little: the equal error rate is {equal_error(gabor)}."
    if (gabor["eer_below"] or 0) >= CHANCE:
        return status, message
    return status, f"Equal error rate: {equal_error(gabor)}. {message}"


def _duplicates(result: Json) -> Answer:
    search = result["duplicate_search"]
    if search["reason"]:
        return "skipped", search["reason"]
    if not search["found"]:
        return "pass", f"No two labels match at a distance of {search['threshold']:g} or less."
    pairs = counted(search["found"], "pair of labels shows", "pairs of labels show")
    return "fail", f"{'' if search['complete'] else 'At least '}{pairs} the same eye."


def _leaks(result: Json) -> Answer:
    search = result["leak_search"]
    if search["reason"]:
        return "skipped", search["reason"]
    if not search["found"]:
        message = f"No identity is within {search['threshold']:g} of a reference eye."
        if unseen := result["failures"] + result["reference"]["failures"]:
            return "note", f"{message} {counted(unseen, 'image', 'images')} had no iris to search."
        return "pass", message
    identities = counted(search["found"], "identity matches", "identities match")
    return "fail", f"{identities} an eye of the reference."


def _likeness(result: Json) -> Answer:
    """Sensors differ, so a difference from the reference is worth a note and is no fault."""
    if result["reference"] is None:
        return "skipped", "No reference was given."
    ours, theirs = (each["matchers"]["gabor"] for each in (result, result["reference"]))
    ratios, parts = [], []
    for key, name, digits in (
        ("d_prime", "d'", 1),
        ("degrees_of_freedom", "degrees of freedom", 0),
    ):
        if ours[key] and theirs[key]:
            ratios.append(ours[key] / theirs[key])
            parts.append(f"{name} {ours[key]:,.{digits}f} against {theirs[key]:,.{digits}f}")
    if not ratios:
        return "skipped", "It needs two labelled identities in each set."
    if all(1 / ALIKE <= ratio <= ALIKE for ratio in ratios):
        return "pass", f"Within a factor of {ALIKE:g}: {'; '.join(parts)}."
    return "note", f"The matcher behaves differently on the two sets: {'; '.join(parts)}."
