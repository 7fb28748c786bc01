import pytest

from bitext.licences import licence_matches
from bitext.personal import has_personal, mask_personal


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Write to desk.1@example.org.", "Write to [EMAIL]."),
        ("请写信给desk@example.org咨询", "请写信给[EMAIL]咨询"),
        ("desk [at] example [dot] org", "[EMAIL]"),
        ("Ring +44 (0)20 7946 0000 or (202) 555-0100.", "Ring [PHONE] or [PHONE]."),
        ("Appelez le 01 99 00 12 34 (gratuit)", "Appelez le [PHONE] (gratuit)"),
        ("Tel.: 555 0100", "Tel.: [PHONE]"),
        ("电话：5550100，手机13800138000", "电话：[PHONE]，手机[PHONE]"),
    ],
)
def test_masking(text, masked):
    assert has_personal((text, ""))
    assert mask_personal(text) == masked
    assert not has_personal((masked, ""))


@pytest.mark.parametrize(
    "text",
    [
        "On 01.02.2024 10:30, or 2024-02-01",
        "1 200 000 000 people paid 0.123456789",
        "From 1998-2004, at 192.168.100.200, version 10.2.3456.7890",
        "ISBN 978-0-00-000000-2",
        "logo@2x.png and @name",
    ],
)
def test_other_numbers_stay(text):
    assert mask_personal(text) == text


@pytest.mark.parametrize(
    ("stated", "wanted", "matches"),
    [
        ("https://creativecommons.org/licenses/by/4.0/deed.fr", "cc-by", True),
        ("https://creativecommons.org/licenses/by/4.0/", "CC BY 3.0", False),
        ("https://creativecommons.org/licenses/by-nc/4.0/", "cc-by", False),
        ("https://creativecommons.org/licenses/by-nc-sa/4.0/", "cc", True),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "CC0", True),
        ("https://example.org/permit", "mit", False),
        ("https://example.org/permit", "any", True),
        ("", "any", False),
    ],
)
def test_licences(stated, wanted, matches):
    assert licence_matches(stated, wanted) == matches
