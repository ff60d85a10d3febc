[M2] (life, root level 6)
#R 345/2/4:T40,30
#G 101
#N Acorn
#O Charles Corderman
#C Seven cells that grow into an oak of debris.
#C methuselah: lifespan 5206, final population 633
1 0 0 0 3
1 0 0 3 0
1 0 2 0 1
1 2 0 1 0
2 1 2 3 4
3 0 5 0 0
4 0 0 0 6
5 0 7 0 0
6 0 0 8 0
