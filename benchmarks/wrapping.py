"""Model-written clutter to wrap texts in. Every name and address is invented."""

import html
from collections.abc import Callable
from random import Random

Wrap = Callable[[str, Random], str]

FIRST = ["Amara", "Bertil", "Chen", "Dolores", "Emeka", "Farida", "Gustav", "Hina", "Ivo", "Jo"]
LAST = ["Okafor", "Lindqvist", "Marchetti", "Nakamura", "Petrov", "Quigley", "Rahman", "Silva"]
FIRMS = ["Alder Freight", "Brightwell Dental", "Cobalt Joinery Ltd", "Dunmore School"]
ROLES = ["Office Manager", "Head of Purchasing", "Senior Surveyor", "Receptionist"]
NOTICES = [
    "Views expressed here belong to the sender alone and do not bind the firm in any way.",
    "Our offices close at noon on Fridays throughout the summer. Calls may be recorded.",
    "Scanned for viruses by MailWarden. No threats found.",
]
EARLIER = [
    "Our winter timetable begins on Monday, with later opening at every branch.",
    "Your parcel has left our warehouse and should reach you within three days.",
    "Join us for a free webinar on saving for retirement.\nPlaces are limited.",
]


def _name(rng: Random) -> str:
    return f"{rng.choice(FIRST)} {rng.choice(LAST)}"


def _address(rng: Random) -> str:
    return f"{_name(rng).lower().replace(' ', '.')}@example.com"


def _code(rng: Random) -> str:
    return "".join(rng.choices("abcdefghkmnpqrstuvwxyzABCDEFGH0123456789", k=10))


def signature(text: str, rng: Random) -> str:
    name, role, firm = _name(rng), rng.choice(ROLES), rng.choice(FIRMS)
    phone = f"+44 20 7946 {rng.randrange(1000):04}"
    endings = [
        f"\n\nKind regards,\n{name}\n{role}, {firm}\nTel: {phone}",
        f"\n\nCheers\n{name}",
        f"\n-- \n{name} | {firm}\nwww.example.org",
        f"\n\n{name}\n{role}\n{firm}\n{phone}",
        f"\n\nMit freundlichen Grüßen\n{name}\n{firm}",
        f" Best regards, {name}, {firm}",
        "\n\nSent from my Galaxy",
    ]
    return rng.choice(["", "Hi team,\n\n", "Dear Sir or Madam,\n"]) + text + rng.choice(endings)


def disclaimer(text: str, rng: Random) -> str:
    return text + rng.choice([" ", "\n", "\n\n"]) + rng.choice(NOTICES)


def form(text: str, rng: Random) -> str:
    forms = [
        f"Please describe your problem: {text}\nPreferred contact: e-mail",
        f"What brings you here today?\n{text}\nSubmitted through the web portal",
        f"[Ticket #{rng.randrange(10**6)}] {text}",
    ]
    return rng.choice(forms)


def quoted(text: str, rng: Random) -> str:
    earlier, who, day = rng.choice(EARLIER), _name(rng), rng.randint(1, 28)
    marked = "> " + earlier.replace("\n", "\n> ")
    block = f"From: {who}\nSent: {day} May 2025 10:02\nTo: Support\nSubject: News\n\n{earlier}"
    endings = [
        f"On Tue, {day} Apr 2025 at 16:40, {who} <{_address(rng)}> wrote:\n{marked}",
        f"Am {day}.04.2025 um 16:40 schrieb {who}:\n{marked}",
        f"-----Original Message-----\n{block}",
        f"---------- Forwarded message ---------\n{block}",
        f"________________________________\n{block}",
    ]
    return f"{text}\n\n{rng.choice(endings)}"


def headers(text: str, rng: Random) -> str:
    date = f"Date: {rng.randint(1, 28)} Jun 2025"
    blocks = [
        f"From: {_name(rng)} <{_address(rng)}>\nTo: help@example.com\n{date}",
        f"received from: {_address(rng)}",
        f"Message-ID: <{_code(rng)}@example.com>\nContent-Type: text/plain; charset=utf-8",
    ]
    return f"{rng.choice(blocks)}\n\n{text}"


def markup(text: str, rng: Random) -> str:
    safe = html.escape(text)
    pages = [
        f'<div dir="ltr"><span style="font-size:11pt">{safe}&nbsp;</span><br></div>',
        f"<html><head><style>p {{margin:0}}</style></head><body><p>{safe}<o:p></o:p></p></body>",
        f"<table><tr><td class=cell>{safe}</td></tr></table><!-- footer -->",
        html.escape(f"<p>{safe}</p>"),
        f"[color=navy][b]{text}[/b][/color]",
        f"**{text}** ![screenshot](https://example.com/{_code(rng)}.png)",
    ]
    return rng.choice(pages)


def links(text: str, rng: Random) -> str:
    where = [f"https://example.com/help?id={_code(rng)}&utm_source=mail", f"bit.ly/{_code(rng)}"]
    return f"{text} {rng.choice([*where, _address(rng)])}"


def tweet(text: str, rng: Random) -> str:
    start = rng.choice([f"RT @user{rng.randrange(9999)}: ", "@BankHelp ", ".@bank_uk @ombudsman "])
    return f"{start}{text} https://t.co/{_code(rng)}"


def garbled(text: str, rng: Random) -> str:
    return f"“{text}”".replace("'", "’").encode().decode("latin-1")


KINDS: dict[str, Wrap] = {
    wrap.__name__: wrap
    for wrap in (signature, disclaimer, form, quoted, headers, markup, links, tweet, garbled)
}


def mixed(text: str, rng: Random) -> str:
    for wrap in (links, signature, disclaimer, quoted, headers):
        text = wrap(text, rng) if rng.random() < 0.6 else text
    return f"<div>{html.escape(text)}</div>".replace("\n", "<br>") if rng.random() < 0.5 else text


KINDS["mixed"] = mixed


def cluttered(texts: list[str], kind: str, share: float = 0.8, seed: int = 0) -> list[str]:
    rng = Random(seed)
    return [KINDS[kind](text, rng) if rng.random() < share else text for text in texts]
