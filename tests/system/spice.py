"""The supplies as netlists for ngspice, with switches, real diodes and a given load."""

import subprocess

import numpy as np

CYCLE = 200e-9
EDGE = 0.1e-9


def _switch(name, ends, first, last, period, overhang):
    """Closed from cycle `first` up to `last` of each period, and `overhang` longer at both ends."""
    # PULSE cannot start in the past, so this one gives the time for which the switch is open.
    opens = last * CYCLE + overhang
    pause = (period - last + first) * CYCLE - 2 * overhang
    pulse = f"PULSE(1 0 {opens} {EDGE} {EDGE} {pause - EDGE} {period * CYCLE})"
    if first > 0:
        closes = first * CYCLE - overhang
        width = (last - first) * CYCLE + 2 * overhang
        pulse = f"PULSE(0 1 {closes} {EDGE} {EDGE} {width - EDGE} {period * CYCLE})"
    return f"S{name} {ends} c{name} 0 switch\nV{name} c{name} 0 {pulse}\n"


def smoothed(ohms):
    return f"Vsource pin 0 5\nRseries pin core {ohms}\nCcore core 0 100n IC=5\n"


def detached(ohms=10, *, silicon=False, reset=None, pause=0, stall=None):
    """With `silicon`, a diode drops 0.7 V at 5 mA. With `stall`, there is one capacitor."""
    period = 200 if stall is None else 100 + stall
    netlist = f"""Vsource pin 0 6
        Rseries pin rail {ohms}
        Vreset floor 0 {reset or 0}
        Ccore core 0 50p IC={5.3 if silicon else 6}
        .model switch SW(VT=0.5 RON=0.01 ROFF=1e12)
        .model diode D(IS=1e-14 N={1 if silicon else 0.01})
        """
    capacitors = {"a": (0, 100), "b": (100, 0)} if stall is None else {"a": (0, 100)}
    for name, (feeds, idles) in capacitors.items():
        netlist += f"C{name} {name} 0 100n IC=6\nD{name} {name}d core diode\n"
        netlist += _switch(
            f"{name}feed", f"{name} {name}d", feeds, feeds + 100 + pause, period, 2 * EDGE
        )
        if name == "b" and pause:
            netlist += _switch("first", "b bd", 0, pause, period, 2 * EDGE)
        connects = idles + 2 * pause
        if reset:
            netlist += f"D{name}reset {name}r floor diode\n"
            first = idles + pause
            netlist += _switch(
                f"{name}reset", f"{name} {name}r", first, first + 10, period, -4 * EDGE
            )
            connects += 10
        last = idles + (stall or 100) - pause
        netlist += _switch(f"{name}fill", f"rail {name}", connects, last, period, -4 * EDGE)
    return netlist


def simulate(circuit, load, folder):
    """The pin current and the core voltage, as means over each cycle of `load`."""
    corners = "\n".join(
        f"+ {at * CYCLE + EDGE:.12e} {amperes} {(at + 1) * CYCLE:.12e} {amperes}"
        for at, amperes in enumerate(load.tolist())
    )
    netlist = f"""* supply
        {circuit}
        Iload core 0 PWL(0 0
        {corners})
        .options method=gear reltol=1e-5
        .control
        tran {CYCLE / 10} {len(load) * CYCLE} uic
        wrdata waves.txt i(Vsource) v(core)
        quit
        .endc
        .end
        """
    (folder / "supply.cir").write_text("\n".join(map(str.strip, netlist.splitlines())))
    subprocess.run(["ngspice", "-b", "supply.cir"], cwd=folder, check=True, capture_output=True)
    time, source, _, core = np.loadtxt(folder / "waves.txt").T
    edges = np.arange(len(load) + 1) * CYCLE

    def means(wave):
        integral = np.cumsum(np.diff(time, prepend=0) * (wave + np.r_[wave[0], wave[:-1]]) / 2)
        return np.diff(np.interp(edges, time, integral)) / CYCLE

    return means(-source), means(core)
