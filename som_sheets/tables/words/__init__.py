"""Words in headers and cells. They back up what the values show.

Each language is one TOML file in this folder. All languages apply at once, since tables mix them.
"""

import re
import tomllib
import unicodedata
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

_TYPOGRAPHY = str.maketrans("\u2010\u2012–—−\u2018’“”", "-----''\"\"")
_UNSPACED_FROM = "\u2e80"  # Chinese, Japanese and Korean, where one character can be a word
_LONG_WORD = 4  # letters; a shorter word turns up inside others by chance
_LONG_PHRASE = 7  # letters; it is also found at the end of a longer word
_SHORTEST_UNKNOWN = 3  # letters of an unknown word beside a known one
_LONGEST_RUN, _LONGEST_TEXT = 40, 200
_PLURAL_ENDINGS = ("s", "es", "n", "en")


def tidy(text: str) -> str:
    """Without what differs by keyboard: width, spacing, dashes, quotes and a last full stop."""
    text = text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    text = " ".join(text.split()).replace(" -", "-").replace("- ", "-")
    return text.rstrip("., ") or text


def fold(text: str) -> str:
    """The form in which names are compared: tidy, and in any case."""
    return tidy(text).casefold()


def plain(text: str) -> str:
    """Folded, and without the accents of Latin letters."""
    if text.isascii():
        return fold(text)
    parts = unicodedata.normalize("NFD", fold(text))
    return unicodedata.normalize("NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", parts))


_FILES = sorted(Path(__file__).parent.glob("*.toml"))
LANGUAGES = [file.stem for file in _FILES]
_HEADER_WORDS: dict[str, set[str]] = defaultdict(set)
_PHRASES: dict[str, set[str]] = defaultdict(set)
OUTCOME_WORDS: dict[str, set[str]] = defaultdict(set)
SCALES: list[dict[str, int]] = []  # of ordered answers: each answer's step
for _language in (tomllib.loads(file.read_text("utf-8")) for file in _FILES):
    for _name, _listed in _language["words"].items():
        _HEADER_WORDS[_name].update(_listed.split())
    for _name, _listed in (_language.get("cells", {}) | _language.get("statuses", {})).items():
        _PHRASES[_name].update(map(plain, _listed.split("|")))
    for _name, _listed in _language.get("outcomes", {}).items():
        OUTCOME_WORDS[_name].update(map(plain, _listed.split("|")))
    for _steps in _language.get("scales", {}).values():
        SCALES.append({plain(it): at for at, step in enumerate(_steps) for it in step.split("|")})
_LISTED = set[str]().union(*_HEADER_WORDS.values())
_ENDINGS = {word[1:] for word in _LISTED if word[0] == "*"}
_VOCABULARY = {word.lstrip("*") for word in _LISTED}


@lru_cache(maxsize=20_000)
def tokens(text: str) -> tuple[str, ...]:
    """The words of "CustomerID", "CUSTOMERID" or "customer_id (new)": customer, id."""
    text = text[:_LONGEST_TEXT]
    bare = plain(re.sub(r"\(.*?\)|\[.*?\]", " ", text).strip() or text).replace("n°", "no ")
    bare = re.sub(r"\b([a-z])[.']([a-z]+)", _contraction, bare)
    runs = re.findall(r"[a-z]+(?![^\W\d_])|[a-z]+(?=[\u2e80-\uffff])|[^\W\d_]+|[#%]", bare)
    return tuple(word for run in runs for word in _segmented(run))


def _contraction(parts: re.Match[str]) -> str:
    """Such as "Q.tà" and "Q'ty"."""
    joined = parts[1] + parts[2]
    return joined if joined in _VOCABULARY else parts[0]


@lru_cache(maxsize=20_000)
def _segmented(run: str) -> tuple[str, ...]:
    """Dictionary word segmentation. Case plays no part, so that it cannot change a role."""
    if run in _VOCABULARY or len(run) > _LONGEST_RUN:
        return (run,)
    covering = _best_split(run, allow_unknown=False)
    return covering if any(map(_is_long, covering)) else _best_split(run, allow_unknown=True)


def _is_long(word: str) -> bool:
    return len(word) >= _LONG_WORD or word[0] >= _UNSPACED_FROM


def _best_split(run: str, *, allow_unknown: bool) -> tuple[str, ...]:
    """By dynamic programming: the split with the largest sum of known words' squared lengths."""
    best: dict[int, tuple[float, tuple[str, ...]]] = {0: (0, ())}
    for end in range(1, len(run) + 1):
        options = []
        for start, (score, before) in best.items():
            piece, is_last = run[start:end], end == len(run)
            is_ending = is_last and piece in _ENDINGS
            is_word = len(piece) >= _SHORTEST_UNKNOWN or max(run) >= _UNSPACED_FROM
            if piece in _VOCABULARY and (not allow_unknown or _is_long(piece) or is_ending):
                options.append((score + len(piece) ** 2, (*before, piece)))
            elif allow_unknown and (
                is_word or piece == run or (start and piece in _PLURAL_ENDINGS)
            ):
                options.append((score - 0.5, (*before, piece)))
        if options:
            best[end] = max(options)
    return best.get(len(run), (0, ()))[1]


class Words:
    """One list of header words, in all languages."""

    def __init__(self, name: str) -> None:
        self.words = frozenset(word.lstrip("*") for word in _HEADER_WORDS[name])

    def within(self, text: str) -> bool:
        return not self.words.isdisjoint(tokens(text))

    def paired(self, text: str) -> bool:
        """Whether two neighbouring words make one of the list, as in "Billing first name"."""
        return not self.words.isdisjoint(map("".join, pairwise(tokens(text))))

    def ends(self, text: str) -> bool:
        return not self.words.isdisjoint(tokens(text)[-1:])

    def begins(self, text: str) -> bool:
        return not self.words.isdisjoint(tokens(text)[:1])

    def whole(self, text: str) -> bool:
        return "".join(tokens(text)) in self.words


KEY, NUMBER, ROW_NUMBER, CONTACT = map(Words, ("key", "number", "row_number", "contact"))
NAME, PERSON, EMAIL, ADDRESS = map(Words, ("name", "person", "email", "address"))
MEASURE, CLASS, REMARK, OF = map(Words, ("measure", "class", "remark", "of"))
DATE, EVENT, BIRTH, OTHER_DATE = map(Words, ("date", "event", "birth", "other_date"))
TOTAL, AVERAGE, EXTREME = map(Words, ("total", "average", "extreme"))
CUSTOMER, BASKET, PRODUCT, STATUS = map(Words, ("customer", "basket", "product", "status"))
QUANTITY, PRICE, AMOUNT, COST = map(Words, ("quantity", "price", "amount", "cost"))
UNIT, LINE, NET, GROSS, PAID = map(Words, ("unit", "line", "net", "gross", "paid"))
DISCOUNT, TAX, SURCHARGE, FEE = map(Words, ("discount", "tax", "surcharge", "fee"))
REFUND, FLOW, SIDE_AMOUNT, PERCENT = map(Words, ("refund", "flow", "side_amount", "percent"))
INCLUDING, EXCLUDING, METHOD, FLAG = map(Words, ("including", "excluding", "method", "flag"))
SUBTOTAL, REVENUE, CARRIAGE, CHARGE = map(Words, ("subtotal", "revenue", "carriage", "charge"))
CURRENCY, CONVERTED, NOBODY, PER = map(Words, ("currency", "converted", "nobody", "per"))
BEFORE, WITH_TAX, WITHOUT_TAX = map(Words, ("before", "with_tax", "without_tax"))
RATE, STAGE, OF_SALE, NOT_OF_SALE = map(Words, ("rate", "stage", "of_sale", "not_of_sale"))
REGION, KIND, DOCUMENT, SERVICE = map(Words, ("region", "kind", "document", "service"))

# Whole cells, in the form that `plain` gives.
BLANK, NO_NUMBER, TICK = (frozenset(_PHRASES[name]) for name in ("blank", "no_number", "tick"))
YES, NO, SEX = (frozenset(_PHRASES[name]) for name in ("yes", "no", "sex"))
ZERO = frozenset(_PHRASES["zero"])
ANSWERS = YES.union(NO, SEX, *SCALES)


def spaced(text: str) -> str:
    """The words of a value, such as "wc-PartlyRefunded", with single spaces between them."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:_LONGEST_TEXT])
    return " ".join(re.findall(r"[^\W_]+", plain(parted).replace("ё", "е")))  # noqa: RUF001


def phrases(name: str) -> str:
    """A pattern for one list of statuses in `spaced` text, where a phrase may also run together."""

    def pattern(entry: str) -> str:
        if (phrase := spaced(entry))[0] >= _UNSPACED_FROM:
            return phrase
        start = "" if len(phrase) >= _LONG_PHRASE else r"\b"
        end = r"\w*" if entry.endswith("*") else "" if name == "negation" else r"s?(?![a-z])"
        return start + phrase.replace(" ", " ?") + end

    listed = sorted(_PHRASES[name], key=lambda phrase: (-len(phrase), phrase))
    return f"(?:{'|'.join(map(pattern, listed))})"


def has_a_known_word(header: str) -> bool:
    return not _VOCABULARY.isdisjoint(tokens(header))


def names_a_measure(header: str) -> bool:
    found = tokens(header)
    counts = len(found) > 2 and found[0] in NUMBER.words and found[1] in OF.words
    return counts or any(words.within(header) for words in (MEASURE, AMOUNT, PRICE, QUANTITY))


def names_a_key(header: str) -> bool:
    found = tokens(header)
    is_plural = "".join(found).endswith("s")  # "Customers" counts them.
    is_party = CUSTOMER.within(header) or BASKET.within(header)
    if NUMBER.begins(header) and len(found) > 1:  # "N° de client", but not "Number of customer"
        ends_in_party = CUSTOMER.ends(header) or BASKET.ends(header)
        return ends_in_party and not is_plural and "of" not in found
    if NUMBER.ends(header):
        return is_party or not names_a_measure(header)  # "Total number" counts something.
    if KEY.ends(header) or (KEY.begins(header) and not names_a_measure(header)):
        return True
    is_thing = len(found) == 1 and (is_party or PRODUCT.within(header)) and not is_plural
    return (is_thing or CONTACT.ends(header)) and not names_a_measure(header)


def names_a_person(header: str) -> bool:
    """Or a firm: its name, email or street address."""
    if CLASS.ends(header):  # "Address type"
        return False
    is_name = PERSON.paired(header) or (CUSTOMER.within(header) and NAME.within(header))
    return is_name or PERSON.within(header) or EMAIL.ends(header) or ADDRESS.within(header)
