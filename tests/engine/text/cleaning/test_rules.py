"""One text at a time, by the rules that need no corpus."""

from html import unescape
from re import sub

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import TextstrataError
from engine.core.cleaning import KINDS, NO_CLEANING, Cleaner, Cleaning, choose_cleaning
from engine.text.cleaning.cleaner import clean, left_out
from pages.shared.unread import greyed
from tests.support import ROOT

USUAL = Cleaner(Cleaning())
SAID = "The kettle leaks from the base."
OLD = "Our spring sale starts today."
MORE = "I forgot to say that the lid is loose too."
WRAPPED = {
    "markup": [
        '<div dir="ltr"><span style="font-size:11pt">{}&nbsp;</span><br></div>',
        "<P CLASS=MsoNormal><FONT FACE=Arial SIZE=2>{}",
        "<html><head><title>Mail</title><style>p > b {{margin:0}}</style></head><p>{}<o:p></o:p>",
        '<!--[if mso]><xml>96</xml><![endif]--><center>{}</center><img alt="a > b" src=x>',
        f'<span style="display:none">{OLD}</span><table><tr><td>{{}}</td></tr></table>',
        '<note id="4"><body><![CDATA[{}]]></body></note>',
        '<p>{}</p><div style="font-family: Ari',
        "&lt;p&gt;{}&lt;/p&gt;",
        "## **{}** ![photo](https://example.com/a.png)",
        "[color=navy][b]{}[/b][/color]",
        "{{panel:title=Issue}}{}{{panel}} !shot.png|thumbnail!",
        r"{{\rtf1\ansi{{\fonttbl{{\f0 Times;}}}}\f0\fs24 {}\par}}",
    ],
    "quoted": [
        f"{{}}\n\nOn Mon, 3 Feb 2025 at 09:14, Shop <a@example.com>\nwrote:\n> {OLD}",
        f"{{}}\n\nLe 3 mars 2025 à 10:02, Boutique a écrit :\n{OLD}",
        f"{{}} On Mon, Mar 3, 2025 at 9:14 AM Shop wrote: > {OLD}",
        f"{{}}\n\nOn 3 Feb 2025, Your Shop <a@example.com> wrote:\n> {OLD}",
        f"Shop <a@example.com> writes:\n: {OLD}\n\n{{}}",
        f"On 3 May, Shop said:\n> {OLD}\n\n{{}}",
        f"{{}}\r\n\r\n-----Original Message-----\r\nFrom: Shop\r\nSent: Monday\r\n\r\n{OLD}",
        f"{{}}\n\nOd: Obchod\nOdesláno: 3. 4. 2025 9:14\nKomu: Eva\n\n{OLD}",
        f"{{}}\n##- Please type your reply above this line -##\n{OLD}",
        f'<p>{{}}</p><div class="gmail_quote">Shop<blockquote>{OLD}</blockquote></div>',
        f'[quote="Shop"]{OLD}[/quote] {{}}',
    ],
    "headers": [
        "From: Ivo Petrov\nTo: help@example.com\nDate: 3 June 2025\n\n{}",
        "From: Ivo Petrov\nSubject: RE: FW: {}",
        "From: Ivo Petrov To: Help Date: 3 June 2025 Subject: {}",
        "Received: from mx1\n\tby mail with ESMTP\nDKIM-Signature: v=1\nFrom: Ivo\n\n{}",
        "Name: Ivo Petrov\nLanguage:\nBrowser: Firefox\nTelephone: 412\n{}",
        "From: Ivo Petrov\nDate: Mon, 3 Jun 2024 10:15:00 +0000\n\n{}",
        "[10:26:22] Ivo Petrov: {}",
    ],
    "signatures": [
        "Dear Sir or Madam,\n{}\n\nKind regards,\nHina Silva\nOffice Manager",
        "{}\n\nOnwards and upwards,\nHina",
        "{}\n\nMed venlig hilsen\nHina Silva",
        "{}\n-- \nHina Silva | Alder Freight",
        "{}\n\nHina Silva (she/her)\nHead of Purchasing at Alder Freight",
        "Hi team, {} Best regards, Hina Silva, Alder Freight",
        "\n Hello, {} Best regards, Hina Silva\n\n",
        "{}\nCheers\nMark",
        "Hi John,\n{}\nThanks,\nMark Brown",
        "{}\n-- \nMark Brown\nSales Manager",
        "{} Thanks, John",
        "{}\nMit freundlichen Grüßen / Best regards\nHina Silva",
        "{} This email is confidential and may be privileged.",
        "{}\n\nhina silva\nsenior manager, purchasing\nhina@example.com",
        "{} Sent from my Galaxy",
        "{}\n\nThis e-mail is confidential and may be\nprivileged. Do not copy it.",
        '<div>{}</div><div class="gmail_signature">be the change you wish to see</div>',
    ],
    "links": [
        "{} https://example.com/a_(b)?c=d&e=f",
        "{} (www.example.org) bit.ly/3xYz <ivo.petrov@example.com>",
        "{} https://example.com/" + "a" * 900,
        "{} +44 20 7946 0123",
    ],
    "mentions": ["RT @shopper_4: {}", ".@shop @ombudsman {}", "<@U024BE7LH> {}"],
}
EVERY = [(kind, form.format(SAID)) for kind, forms in WRAPPED.items() for form in forms]


@pytest.mark.parametrize(("kind", "text"), EVERY)
def test_what_was_written_is_all_that_is_read_and_all_that_is_not_grey(kind, text):
    assert clean(text, USUAL) == SAID
    shown = sub(r'<span class="ts-unread"[^<>]*>[^<>]*</span>', "", str(greyed(text, USUAL)))
    assert unescape(shown).strip() == SAID
    assert clean(text, Cleaner(choose_cleaning(keep=kind))) != SAID
    assert clean(text, Cleaner(NO_CLEANING)) == text


@pytest.mark.parametrize(
    "meant", ["Das Gerät ist zu groß", "It’s “fine” – voilà tout", "我打不开" * 40]
)
@pytest.mark.parametrize("misread", ["latin-1", "sloppy-windows-1252"])
def test_text_decoded_twice_is_repaired(meant, misread):
    import ftfy.bad_codecs  # noqa: F401

    assert clean(meant.encode().decode(misread), USUAL) == meant


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Caf=C3=A9 was clo=\nsed", "Café was closed"),
        ("Tom &amp;amp; Jerry&#39;s", "Tom & Jerry's"),
        ("<p>One</p><p>two if a<b and c</p>", "One\ntwo if a<b and c"),
        ("<p>un<b>happy</b> <i>now</i></p>", "unhappy now"),
        ("See [the guide](https://example.com) first", "See the guide first"),
        (
            f"FYI\n\n---------- Forwarded message ---------\nFrom: Ivo\nSent: 9:14\n\n{SAID}",
            f"FYI\n{SAID}",
        ),
        (f"Kettle\nFrom: Ivo\nSent: 9:14\n\n{SAID}", f"Kettle\n{SAID}"),
        (f"{SAID}\n\nThanks,\nJo\n\nPS the lid too", f"{SAID}\nPS the lid too"),
        (f"{SAID}\n\nCheers\nJo\n\n{MORE}", f"{SAID}\n{MORE}"),
        (f"<blockquote>{SAID}</blockquote>", SAID),
        (
            f"Re: Kettle\n\nOn 3/5/25 9:14, Jo wrote:\n  {OLD}\n\n{SAID}",
            f"Kettle\n{OLD}\n{SAID}",
        ),
        (f"{SAID}\n\nKind regards,\nJo\nThe lid is loose.", f"{SAID}\nThe lid is loose."),
        (f"Please see below\n\n-----Original Message-----\n{SAID}", f"Please see below\n{SAID}"),
        (
            "jo@example.com writes:\n> Descale it with vinegar\nVinegar? It stains",
            "> Descale it with vinegar\nVinegar? It stains",
        ),
        ("[quote=Jo]Fine[/quote] It leaks [quote=Al]Good[/quote] badly", "It leaks\nbadly"),
        ("Name: Jo Silva\nProblem: rude staff\nEmail: jo@example.com", "Problem: rude staff"),
        ("<p>It says <order missing> twice</p>", "It says <order missing> twice"),
        ("<p>The <style> menu is broken</p>", "The <style> menu is broken"),
        ("<review><title>Leaks</title> <body>Badly</body></review>", "Leaks\nBadly"),
        ("<p>I was told</p><blockquote>no refunds</blockquote>", "I was told\nno refunds"),
    ],
)
def test_the_message_is_kept_from_inside_its_clutter(text, read):
    assert clean(text, USUAL) == read


@pytest.mark.parametrize(
    "text",
    [
        "How do I centre a <div> in a List<String>?",
        "Waited >3 hours, and 2 < 3 > 1",
        ">3 hours on hold\nand no answer",
        "Amazon.com is cheaper, and ASP.NET/C# is fine",
        "Two for 5 * 3 * 2 in snake_case_names",
        "Thanks, Maria was lovely",
        "The ward was calm. Thanks, Maria was lovely",
        "No complaints with regards to the food",
        "Problems:\n- late\n- cold",
        "Date: unknown\nThe pump stopped",
        "São Paulo, naïve, Ñandú, 東京, می‌خواهم",
        "Order 1234567890 cost £12.50 @ 3pm",
        "Staff were lovely.\nParking",
        *pd.read_csv(ROOT / "tests" / "cases" / "not-mail.csv").comment,
        "From: London\nTo: Leeds\nDate: 3 June 2025 10:15\n\nThe train was late.",
        "From: the day we arrived\nSubject: maths\nThe teacher was absent.",
        "Sent: Monday\nReceived: never\nThe parcel is lost.",
        "Name: spelt wrong twice\nEmail: bounced\nPhone: engaged",
        "Priority: low, apparently\nLanguage: nobody spoke Welsh",
        "Subject: Chemistry\nToo much homework.",
        "The app is bad.\n\n> it crashes\n> the login fails",
        "Your website says:\n> free delivery\nIt cost £5.",
        "I complained.\nOn 3 June 2025 at 10:15, the manager wrote:\nno refunds",
        "I complained.\nOn 3 June 2025, Ryanair wrote:\nno refunds",
        "I asked them to reply above this line of nonsense.\nThey did not.",
        "The room was fine.\n-- \nBreakfast cold, lift broken",
        "The room was fine.\n----------\nTerrible Breakfast\nBroken Lift",
        "The room was fine.\n--\nFIX THE LIFT NOW",
        "Das Zimmer war gut.\n--\nDas Frühstück war kalt.",
        "We waited all night.\n\nThanks,\nNever Again",
        "I called twice.\n\nThank you\nfor losing my parcel",
        "The food was awful.\nBest\navoided",
        "It was cold.\n\nAlso,\nthe lift was broken",
        "Good location. Best Western should clean its rooms",
        "Good food -- Eggs, pancakes and fresh fruit",
        "The best nurses:\n\nMaria Silva\nHina Okafor",
        "Two nurses stood out.\n\nMaria Silva\nHina Okafor",
        "Hello Fresh, never again",
        "Dear prices,\nsmall portions",
        "Good evening, terrible food",
        "Photos are lost.\nSent from my phone they never arrive",
        "Please help.\nThis message is confidential: the ward sister bullies staff.",
        "It leaked.\nThis email was intended for me, and held confidential results.",
        "Copyright 2019 Is still in the footer",
        "(10:30) Arrived: nobody there",
        "Nobody was @reception, and @Override fails @10am",
        "The letter began Dear {{first_name}} and had no [signature]",
        "Worst part [staff](rude) :thumbs_down:",
        "It shows <error code=5> and stops",
        "Minutes waited=20",
        "My parcel is lost.\nFrom: Leeds\nTo: York\nSent: 3 May\nNobody helps.",
        "It was lost -- original message never arrived",
        "Ich habe angerufen.\ndanke,\nfür nichts",
        "Terrible. – Ryanair Sucks",
        "Bad.\n\nRyanair\nLost Bag",
        "The room was fine.\n--\nBreakfast Cold",
    ],
)
def test_what_only_looks_like_clutter_stays(text):
    assert clean(text, USUAL) == text


@pytest.mark.parametrize("text", ["https://example.com", "@shop", "<br>", "> all quoted", "Thanks"])
def test_a_text_that_is_all_clutter_is_read_as_it_is(text):
    assert clean(text, USUAL) == text
    assert not left_out(text, USUAL)


def test_ignored_phrases_go_as_whole_words_in_any_case():
    cleaner = Cleaner(choose_cleaning(False, ignore=["acme  ltd", "C++", "art", "公司"]))
    assert clean("ACME Ltd started a C++ art class", cleaner) == "started a class"
    assert clean("我的公司很好", cleaner) == "我的 很好"
    assert clean("Acme Ltd", cleaner) == "Acme Ltd"


def test_an_unknown_kind_is_refused_with_the_known_ones():
    with pytest.raises(TextstrataError, match=", ".join(KINDS)):
        choose_cleaning(keep="signature")


BITS = [form for forms in WRAPPED.values() for form in forms]
BITS += [
    "<",
    ">",
    "&",
    "\n",
    "\r",
    "\0",
    "\ue0007:",
    "<table>",
    "</b>",
    "<!--",
    "*",
    "Ã¤",
    "\ud800",
]


@given(st.lists(st.sampled_from(BITS) | st.text(max_size=6), min_size=1, max_size=6))
def test_no_text_is_emptied_and_the_grey_view_is_the_original_as_text(bits):
    text = "x" + "".join(bits)
    assert clean(text, USUAL).strip()
    shown = sub(r'<span class="ts-unread"[^<>]*>|</span>', "", greyed(text, USUAL))
    assert "<" not in shown
    assert unescape(shown) == text
