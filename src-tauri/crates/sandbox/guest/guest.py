"""The part of the sandbox that is built into the component.

Any edit here costs a new build and a new compile, so the REPL itself arrives as source at start-up.
"""

import encodings
import importlib
import pkgutil
import sys
import types

import wit_world

# There are no files at run time: a module that is not imported now can never be.
MODULES = """
_strptime abc argparse array ast asyncio base64 binascii bisect calendar cmath codecs collections
collections.abc concurrent.futures concurrent.futures.thread configparser contextlib copy csv dataclasses
datetime decimal difflib email email.parser email.policy email.utils enum errno fnmatch fractions functools gc
glob graphlib gzip hashlib heapq hmac html html.parser inspect io ipaddress itertools json keyword locale
logging math numbers operator os os.path pathlib pickle platform pprint queue random re reprlib secrets select
shlex shutil socket sqlite3 statistics string struct subprocess tempfile textwrap threading time timeit
tokenize tomllib traceback typing unicodedata urllib.parse uuid warnings weakref xml.dom.minidom
xml.etree.ElementTree zipfile zlib
""".split()

for name in MODULES:
    importlib.import_module(name)

for codec in pkgutil.iter_modules(encodings.__path__):
    try:
        importlib.import_module(f"encodings.{codec.name}")
    except ImportError:
        pass  # Some codecs exist only on Windows, or need a library that this Python lacks.

repl = sys.modules["fathom_repl"] = types.ModuleType("fathom_repl")


class WitWorld(wit_world.WitWorld):
    def load(self, source: str) -> None:
        exec(compile(source, "<fathom>", "exec"), repl.__dict__)

    def handle(self, request: str) -> str:
        reply: str = repl.handle(request)
        return reply
