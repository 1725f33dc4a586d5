"""A tab's title is its result's name and a suffix: "Segments 2 Rows"."""

RESULT_NAME, PLACEMENT_NAME = "Segments", "Placed"
REPORT, ROWS, LEFT_OUT, MODEL, SNAPSHOT = "Report", "Rows", "Left out", "Model", "Snapshot"
OUTCOME, PROFILES, MAPS, CODEBOOK, METHOD = "Outcome", "Profiles", "Maps", "Codebook", "Method"
SHOWN = (REPORT, ROWS, LEFT_OUT, OUTCOME, PROFILES, MAPS, CODEBOOK, METHOD)  # in their order
CHANGES, LAPSED = "Changes", "Lapsed"  # of a placement

# What each is called in the marks by which a spreadsheet knows our tabs.
KINDS = {suffix: suffix.lower().replace(" ", "-") for suffix in (*SHOWN, MODEL, SNAPSHOT)}
REPORT_KIND, MODEL_KIND = KINDS[REPORT], KINDS[MODEL]


def sibling_title(model_title: str, suffix: str) -> str:
    """The title that another tab of this model's result was given."""
    return f"{model_title.removesuffix(f' {MODEL}')} {suffix}".strip()


def is_name_of(name: str, model_title: str) -> bool:
    """Whether a user who typed `name` means this model's result, or one of its tabs."""
    titles = (sibling_title(model_title, suffix) for suffix in ("", *KINDS))
    return name.strip().casefold() in map(str.casefold, titles)
