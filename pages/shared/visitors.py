"""Tell browsers apart by a cookie, so that a reload finds its work and an address gives nothing."""

import re
import secrets

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "textstrata_visitor"
TOKEN = re.compile("[0-9a-f]{32}")


class VisitorCookie:
    """Give each browser a random token with its first page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    cookie = f"{COOKIE}={secrets.token_hex(16)}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", cookie)
            await send(message)

        new = scope["type"] == "http" and not TOKEN.fullmatch(
            HTTPConnection(scope).cookies.get(COOKIE, "")
        )
        await self.app(scope, receive, send_with_cookie if new else send)


def visitor() -> str:
    """This browser's token. One that refuses cookies gets a token that lasts until a reload."""
    token = st.context.cookies.get(COOKIE)
    if isinstance(token, str) and TOKEN.fullmatch(token):
        return token
    return st.session_state.setdefault("visitor", secrets.token_hex(16))
