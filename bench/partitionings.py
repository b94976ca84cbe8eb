"""Rewrite a copy of the NAS sources for the partitionings that MULTI is compared with."""

import re
import shutil
from pathlib import Path

from harness import SOURCES, Failure

# The first axis of each field that a line solve may use, if that axis is not the grid's.
FIELDS = {"u": "5,", "rhs": "5,", "rho_i": "", "ws": "", "qs": "", "speed": ""}


def replace_once(text: str, old: str, new: str) -> str:
    if text.count(old) != 1:
        raise Failure(f"the NAS sources do not hold exactly one {old!r}")
    return text.replace(old, new)


def copy_distributed(folder: Path, formats: str) -> Path:
    shutil.copytree(SOURCES, folder)
    fields = folder / "common" / "fields.f90"
    fields.write_text(replace_once(fields.read_text(), "(MULTI,MULTI,MULTI)", formats))
    return folder


def pipelined(folder: Path) -> Path:
    """Two axes are cut into blocks, so the sweeps along them are pipelines."""
    return copy_distributed(folder, "(*,BLOCK,BLOCK)")


def transposed(folder: Path, program: str) -> Path:
    """Only z is cut. Its sweep works on copies, cut along y, of the fields that it uses."""
    sweeps = copy_distributed(folder, "(*,*,BLOCK)") / program / "sweeps.f90"
    text = sweeps.read_text()
    solve = text[text.index("!HPF$", text.index("subroutine z_solve")):
                 text.index("  end subroutine z_solve")]
    used = [name for name in FIELDS if re.search(rf"\b{name}\(", solve)]

    declarations = "!HPF$ DISTRIBUTE rho_i_t(*,BLOCK,*)\n"
    copies = ""
    for name in sorted(used, key=lambda name: name != "rho_i"):  # the align target comes first
        deferred, collapsed = (":,", "*,") if FIELDS[name] else ("", "")
        declarations += f"  real(dp), allocatable :: {name}_t({deferred}:,:,:)\n"
        if name != "rho_i":
            declarations += f"!HPF$ ALIGN {name}_t({collapsed}i,j,k) WITH rho_i_t(i,j,k)\n"
        copies += (f"    if (.not. allocated({name}_t)) "
                   f"allocate({name}_t({FIELDS[name]}0:n-1,0:n-1,0:n-1))\n"
                   f"    {name}_t({deferred}:,:,:) = {name}\n")

    on_copies = re.sub(rf"\b({'|'.join(used)})\(", r"\1_t(", solve)
    text = replace_once(text, solve, f"{copies}{on_copies}    rhs(:,:,:,:) = rhs_t\n")
    sweeps.write_text(replace_once(text, "\ncontains\n", f"\n{declarations}\ncontains\n"))
    return folder
