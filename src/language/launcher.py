import os
import sys

here = os.path.dirname(os.path.abspath(__file__))
links = [link for link in (os.path.join(here, name) for name in ("solution", "driver")) if os.path.islink(link)]
paths = [os.readlink(link) for link in links]
folder = os.path.dirname(os.path.realpath(paths[0]) if len(paths) == 1 else paths[0])
sys.argv[0] = paths[0]
del sys.path[0]
sys.path.insert(len(sys.path) if os.environ.pop("JUDGE_LIBRARY_FIRST", None) else 0, folder)
module = type(sys)("solution")
for name, path in zip(("solution", "__main__")[-len(paths):], paths):
    module.__name__, module.__file__ = name, path
    sys.modules[name] = module
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), vars(module))
