"""The commands for writing scenes: check, list, new and schema."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from components.errors import BadInput
from engine.cli import options


def check(
    scenes: Annotated[list[str], Argument(metavar="SCENE...", help="TOML files, or names of shipped scenes.")],
    play: Annotated[bool, Option("--play", help="Also try the script, a senseless walker and random brains.")] = False,
    seed: options.Seed = 0,
    sets: options.Sets = None,
    cases: options.Cases = None,
    agents: options.Agents = None,
    as_json: options.Json = False,
) -> None:
    """Validate scenes, with all their cases. With --play, find out whether a challenge can be won."""
    from engine.content import check_memory, load

    found: dict[str, Any] = {}
    faults = []
    for name in scenes:
        try:
            content = load(name, sets=sets or (), cases=cases or (), agents=agents)
            check_memory(content.scene())
        except BadInput as error:
            faults.append(str(error))
            continue
        found[name] = {"ok": True, "cases": content.cases}
        if not as_json:
            print(f"{name}: ok")
        if play:
            from engine.cli.terminal import print_evaluation, results
            from engine.evaluation.trials import evaluate

            evaluation = evaluate(content, {}, seed=seed or 0)
            found[name] |= evaluation.json()
            if not as_json:
                print_evaluation(evaluation)
                if "scripted" not in content.cases:
                    results.print("Add a case named `scripted` to learn whether the challenge can be won.")
    if faults:
        raise BadInput("\n".join(faults))
    if as_json:
        print(json.dumps({"scenes": found}, indent=2))


def list_scenes(as_json: options.Json = False) -> None:
    """List the shipped scenes."""
    from engine.cli.terminal import print_json, results, table
    from engine.content import load, shipped

    scenes = {name: load(path).scene() for name, path in shipped().items()}
    if as_json:
        return print_json({"scenes": {name: {"title": s.title, "about": s.about} for name, s in scenes.items()}})
    rows = table("scene", "what it is", left=2)
    for name, scene in scenes.items():
        rows.add_row(name, scene.about)
    results.print(rows, soft_wrap=False)


def new(
    file: Annotated[Path, Argument(metavar="FILE", help="The TOML file to write.")],
    source: Annotated[str | None, Option("--from", metavar="SCENE", help="Default: the first shipped scene.")] = None,
    as_json: options.Json = False,
) -> None:
    """Write a commented scene file to start from."""
    from engine.content import load, shipped, starter

    text = starter(load(source or next(iter(shipped()))))
    try:
        with file.open("x", encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        raise BadInput(f"{file}: cannot write a new file here ({error.strerror}); give another name") from None
    advice = f"Wrote {file}. Edit it, try it with `check --play`, and play it."
    print(json.dumps({"file": str(file)}) if as_json else advice)


def schema(as_json: Annotated[bool, Option("--json", hidden=True)] = True) -> None:
    """Print the JSON Schema from which editors complete and check scene files."""
    from engine.content import json_schema

    print(json.dumps(json_schema(), indent=2))


def reference(
    component: Annotated[str | None, Argument(metavar="[COMPONENT]", help="Default: the whole reference.")] = None,
) -> None:
    """Print every setting with its default and meaning, as Markdown. With --plugin, its components too."""
    from components.scene.kind import declared
    from engine.content import reference
    from engine.content.problems import suggestion

    if component is not None and component not in declared():
        raise BadInput(f"there is no component `{component}`; {suggestion(component, declared())}")
    print(reference.reference() if component is None else reference.entry(component), end="")
