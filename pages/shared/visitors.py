"""Tell browsers apart by a cookie, so that each finds its own work and no other's."""

import re
import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "textstrata_visitor"
TOKEN = re.compile("[0-9a-f]{32}")
MAX_AGE = 400 * 24 * 3600  # the longest that browsers allow; each visit renews it


class VisitorCookie:
    """Give each browser a random token with its first page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The request tells a page from its files: a returning browser gets a 304 with no type.
        request = HTTPConnection(scope) if scope["type"] == "http" else None
        if request is None or "text/html" not in request.headers.get("accept", ""):
            return await self.app(scope, receive, send)
        token = request.cookies.get(COOKIE, "")
        token = token if TOKEN.fullmatch(token) else secrets.token_hex(16)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{COOKIE}={token}; Max-Age={MAX_AGE}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        await self.app(scope, receive, send_with_cookie)


def visitor() -> str:
    """This browser's token. One that refuses cookies gets a token that lasts until a reload."""
    token = st.context.cookies.get(COOKIE)
    if isinstance(token, str) and TOKEN.fullmatch(token):
        return token
    return st.session_state.setdefault("visitor", secrets.token_hex(16))
