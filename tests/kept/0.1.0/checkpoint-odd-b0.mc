[M2] (life, root level 0)
#R B013/S2
#G 21
#N R-pentomino
#C Five cells that boil for over a thousand generations and throw out six gliders.
#C methuselah: lifespan 1103, final population 116
