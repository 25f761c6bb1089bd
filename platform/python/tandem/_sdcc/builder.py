"""From sources to an Intel HEX file, with its .map and .cdb."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tandem._error import Error
from tandem._files import Output, Outputs, scratch_folder
from tandem._header import write_headers
from tandem._make_rules import prerequisites
from tandem._sdcc import implicit_return
from tandem._sdcc.layout import layout
from tandem._sdcc.linked import Linked
from tandem._sdcc.objects import ObjectFile, keep_debug_names_apart
from tandem._sdcc.options import Options, options_for
from tandem._toolchains import SOFTWARE, as_argument, require_program

_SUPPORT = SOFTWARE / "bsp" / "mcs51"
_SYMBOL_SUFFIXES = (".map", ".cdb")
_ASSEMBLY_SUFFIXES = (".s", ".asm", ".a51")
# SDCC's library may call these. Its needs cannot be seen before the link.
_ALWAYS_NEEDED = {"_putchar", "_getchar", "___sdcc_heap"}


def _symbol_files(image: Output) -> list[str]:
    """Where the .map and the .cdb go. A device or a pipe has nothing beside it."""
    if image.is_stream:
        return []
    suffix = Path(image.path).suffix
    stem = image.path if suffix.lower() in _SYMBOL_SUFFIXES else image.path.removesuffix(suffix)
    return [stem + suffix for suffix in _SYMBOL_SUFFIXES]


def build(
    chip: dict[str, Any],
    sources: Sequence[str],
    flags: Sequence[str],
    image: Output,
    outputs: Outputs,
) -> None:
    require_program("sdcc", "sdcc")
    options = options_for(chip, flags)
    beside = [
        outputs.add(name, f"the image's {Path(name).suffix}") for name in _symbol_files(image)
    ]
    with scratch_folder() as scratch:
        write_headers(chip, scratch)
        builder = _Builder(scratch, options, image.path)
        contents = builder.link([builder.translate(source) for source in sources])
    outputs.spare(builder.files_read)
    for file, content in zip([image, *beside], contents, strict=False):
        with file.writing() as draft:
            draft.write_bytes(content)


class _Builder:
    def __init__(self, scratch: Path, options: Options, output: str) -> None:
        self._scratch = scratch
        self._options = options
        self._output = output
        self._image = scratch / "firmware.ihx"
        self._sdcc = ["sdcc", *options.flags, f"-I{scratch}", f"-I{SOFTWARE}"]
        self._sdcc.append(f"-I{_SUPPORT / 'include'}")
        self._units = 0
        self.files_read: list[str] = []  # Or looked for.

    def translate(self, source: str) -> ObjectFile:
        path = Path(source)
        suffix = path.suffix.lower()
        self._units += 1
        folder = self._scratch / str(self._units)
        folder.mkdir()
        # SDCC's tools split names at spaces and dots.
        stem = re.sub(r"[^\w-]", "_", path.stem, flags=re.ASCII)
        target = folder / (stem + (".lib" if suffix == ".lib" else ".rel"))
        if suffix == ".c":
            self._compile(source, target)
        elif suffix in _ASSEMBLY_SUFFIXES:
            self._assemble(path, target)
        elif suffix in (".rel", ".lib"):
            shutil.copyfile(path, target)
            self.files_read.append(str(path.with_suffix(".adb")))
            if path.with_suffix(".adb").is_file():
                shutil.copyfile(path.with_suffix(".adb"), target.with_suffix(".adb"))
        else:
            raise Error(f"SDCC cannot build {source}; give it .c, .s, .asm, .rel or .lib files")
        made = ObjectFile(target)
        if not made.is_valid:
            raise Error(f"{source} is no object file of SDCC's; make one with sdcc -c")
        return made

    def link(self, own: list[ObjectFile]) -> list[bytes]:
        """The image, the .map and the .cdb."""
        # The vectors that SDCC makes are found right after ours.
        own = sorted(own, key=lambda each: (each.is_library, "_main" not in each.defines))
        keep_debug_names_apart(each for each in own if not each.is_library)
        if any(each.is_compiled or "_main" in each.defines for each in own):
            linked = self._link_with_start_up(own)
        else:  # Assembly that starts itself.
            linked = self._run_linker([self._assemble_support(_SUPPORT / "areas.asm"), *own])
        self.files_read += _libraries(self._image.with_suffix(".lk"))
        map_text = linked.map.replace(f"{self._scratch}/", "") + linked.seal
        records = self._image.with_suffix(".cdb").read_bytes()
        return [self._image.read_bytes(), map_text.encode("latin-1"), records]

    def _link_with_start_up(self, own: list[ObjectFile]) -> Linked:
        include = self._scratch / "layout.inc"
        include.write_text(layout(own, self._options.xram_end, None))
        support = {path.stem: self._assemble_support(path) for path in _SUPPORT.glob("*.asm")}
        objects = [support.pop("areas"), support.pop("start"), *own]
        objects += _needed(objects, [support[name] for name in sorted(support)])

        include.write_text(layout(objects, self._options.xram_end, self._run_linker(objects)))
        for name in ("start", "heap"):
            self._assemble_support(_SUPPORT / f"{name}.asm")
        return self._run_linker(objects)

    def _compile(self, source: str, target: Path) -> None:
        command = [*self._sdcc, "-c", "-o", str(target), "-x", "c"]
        done = self._call([*command, as_argument(source)])
        if implicit_return.WARNING.search(done.stdout):
            mended = target.with_suffix(".c")
            self._call([*self._sdcc, "-E", "-o", str(mended), "-x", "c", as_argument(source)])
            mended.write_bytes(implicit_return.with_return_from_main(mended.read_bytes()))
            done = self._call([*command, str(mended)])
        self._report(done)
        # In a run of its own, since SDCC would split the name of a file for the rule at spaces.
        # With --debug it would leave an .adb in the working folder.
        plain = [flag for flag in self._sdcc if flag != "--debug"]
        rule = self._call([*plain, "-M", "-x", "c", as_argument(source)])
        self.files_read += prerequisites(rule.stdout)

    def _assemble(self, source: Path, target: Path) -> None:
        folders = [f"-I{folder}" for folder in (source.parent, self._scratch, _SUPPORT)]
        # -g takes unknown names for other modules', and -y records the lines.
        command = ["sdas8051", "-plogyff", *folders, str(target), as_argument(str(source))]
        self._report(self._call(command))
        self.files_read += _included(source)

    def _assemble_support(self, source: Path) -> ObjectFile:
        target = self._scratch / f"{source.stem}.rel"
        command = ["sdas8051", "-o", f"-I{self._scratch}", f"-I{_SUPPORT}", str(target)]
        self._report(self._call([*command, str(source)]))
        return ObjectFile(target)

    def _run_linker(self, objects: list[ObjectFile]) -> Linked:
        for each in objects:  # The linker wants a listing to fill in.
            each.path.with_suffix(".lst").write_text("")
        files = [str(each.path) for each in objects]
        self._report(self._call([*self._sdcc, *files, "-lliblonglong", "-o", str(self._image)]))
        return Linked(self._image)

    @staticmethod
    def _call(command: list[str]) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
        )

    def _report(self, done: subprocess.CompletedProcess[bytes]) -> None:
        sys.stderr.write(done.stdout.decode(errors="replace").replace(f"{self._scratch}/", ""))
        if done.returncode:
            raise Error(f"{self._output} was not built; mend what {done.args[0]} reports above")


def _included(source: Path) -> set[str]:
    """What an assembly source may include, which the assembler does not tell."""
    found: set[Path] = set()
    waiting = [source]
    while waiting:
        file = waiting.pop()
        names = re.findall(rb"(?im)^[^;\n]*\.inc(?:lude|bin)\s+(\S)(.+?)\1", file.read_bytes())
        folders = (Path(), file.parent, source.parent, _SUPPORT)
        paths = (folder / os.fsdecode(name) for _, name in names for folder in folders)
        new = {path.resolve() for path in paths if path.is_file()} - found
        found |= new
        waiting += new
    return set(map(str, found))


def _libraries(script: Path) -> list[str]:
    """Each library of the linker's script, in each of its folders."""
    lines = os.fsdecode(script.read_bytes()).splitlines()
    folders = ["", *(line[3:] for line in lines if line.startswith("-k "))]
    names = [line[3:].removesuffix(".lib") for line in lines if line.startswith("-l ")]
    return [str(Path(folder, f"{name}.lib")) for folder in folders for name in names]


def _needed(objects: list[ObjectFile], support: list[ObjectFile]) -> list[ObjectFile]:
    """The support that defines what is missing, so that firmware's own definitions win.

    A library would do that too, but the linker warns of names that two libraries define.
    """
    defined = {name for each in objects for name in each.defines}
    wanted = _ALWAYS_NEEDED.union(*(each.needs for each in objects))
    if defined & {"_irq_handler", "_fiq_handler"}:
        wanted.add("___tandem_irq_entry")
    added = [each for each in support if each.defines & (wanted - defined)]
    return added + _needed(objects + added, support) if added else []
