import tandem


class Adder(tandem.Model):
    """Adds up the words that it is given."""

    type = "stored.adder"
    area_ge = 300
    latency = tandem.Parameter(2, "Of one addition.", minimum=1, maximum=9)

    DATA = tandem.Register(0x0, "The next word.", access="write")
    SUM = tandem.Register(0x4, "So far.", bits=16, access="read")

    @DATA.on_write
    def add(self):
        self.SUM += self.DATA
        self.work(self.latency)
        self.irq = True

    @SUM.on_read
    def acknowledge(self):
        self.irq = False
