def _bundle(modules: dict) -> None:
    """Lets `import` find these modules. Each has its file's name and its code."""
    import sys
    from importlib.machinery import ModuleSpec, PathFinder

    class Importer:
        def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
            if name not in modules:
                return None
            return ModuleSpec(name, self, is_package=modules[name][0].endswith("__init__.py"))

        def create_module(self, _: ModuleSpec) -> None:
            return None

        def exec_module(self, module: object) -> None:
            module.__file__, code = modules[module.__name__]
            exec(compile(code, module.__file__, "exec", dont_inherit=True), vars(module))

    sys.meta_path.insert(sys.meta_path.index(PathFinder), Importer())
