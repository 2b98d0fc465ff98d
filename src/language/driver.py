import os
import sys

here = os.path.dirname(os.path.abspath(__file__))
solution, driver = (os.readlink(os.path.join(here, name)) for name in ("solution", "driver"))
sys.path[0] = os.path.dirname(solution)
module = type(sys)("solution")
for name, path in (("solution", solution), ("__main__", driver)):
    module.__name__, module.__file__ = name, path
    sys.modules[name] = module
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), vars(module))
