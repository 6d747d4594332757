"""Hide e-mail addresses and telephone numbers."""

import re

EMAIL = re.compile(r"(?<![\w.+'%-])[\w.+'%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
DIGITS = re.compile(r"(?<![\w$€£¥])[+(]{0,2}\d(?:[ \xa0().\-–/]{0,2}\d){6,}(?!\d)")
DATE = re.compile(r"(?:\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2\d{2,4})(?: \d\d?(\.\d\d)?)?")
YEARS = re.compile(r"(?:19|20)\d\d ?[-–/] ?(?:19|20)\d\d")


def masked(text: str) -> str:
    """Any run of seven digits or more goes, unless it is a date. An order number goes too."""

    def hide(match: re.Match[str]) -> str:
        return match[0] if DATE.fullmatch(match[0]) or YEARS.fullmatch(match[0]) else "[number]"

    return DIGITS.sub(hide, EMAIL.sub("[e-mail]", text) if "@" in text else text)
