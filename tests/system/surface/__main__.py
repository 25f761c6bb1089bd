"""./dev promise"""

import surface

for line in surface.add(surface.present()):
    print(f"+ {line}")
