"""`balance studio`."""

import contextlib
import sys
import threading
import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance.cli.output import say, wrapped
from balance.errors import BadInput


def studio(
    folder: Annotated[Path, Argument(metavar="[DIR]", show_default=False)] = Path(),
    port: Annotated[
        int, Option(metavar="P", min=0, max=65535, help="Default: any.", show_default=False)
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Edit cards in a page, and watch the balance move."""
    import webbrowser

    from balance.studio.server import listen, serving
    from balance.studio.studio import Studio

    if not folder.is_dir():
        raise BadInput(f"There is no folder {folder}. Make it, or name another.")
    with listen(port) as listener, contextlib.chdir(folder):
        state = Studio()
        try:
            with serving(state, listener) as address, contextlib.suppress(KeyboardInterrupt):
                say("The studio is open at", f"  {address}", "Press Ctrl-C here to close it.")
                sys.stdout.flush()
                if not no_browser:  # A browser in the terminal would not return.
                    threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
                while True:
                    time.sleep(1)
        finally:
            say(*map(wrapped, state.close(say)))
