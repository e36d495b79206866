"""`deskmate users`."""

import os
import sys
from typing import Annotated

import typer

from agent.cli.common import Json, tell
from agent.cli.serve import Database
from agent.errors import InputError


def users(
    add: Annotated[str | None, typer.Option(metavar="NAME", help="Add a user and print their token.")] = None,
    revoke: Annotated[str | None, typer.Option(metavar="NAME", help="End a user's access at once.")] = None,
    database: Database = None,
    as_json: Json = False,
) -> None:
    """List the server's users, add one, or revoke one."""
    from agent.store.users import add_user, list_users, revoke_user

    if add is not None and revoke is not None:
        raise InputError("Give only one of --add and --revoke.")
    if database:
        os.environ["DESKMATE_DATABASE"] = database
    if add is not None:
        token = add_user(add)
        tell(as_json, {"name": add, "token": token}, token)
        print(f"Give this token to {add}. It cannot be shown again.", file=sys.stderr)
    elif revoke is not None:
        revoke_user(revoke)
        tell(as_json, {"revoked": revoke}, f"Revoked {revoke}.")
    else:
        known = list_users()
        lines = "\n".join(f"{user['name']:<24} since {user['created'][:10]}" for user in known)
        tell(as_json, {"users": known}, lines or "No users yet. Add one with `deskmate users --add NAME`.")
