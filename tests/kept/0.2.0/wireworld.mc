[M2] (life, root level 6)
#R WireWorld
#G 7
#T @RULE WireWorld
#T
#T Brian Silverman's rule of 1987, in which electrons run along wires.
#T
#T @TABLE
#T n_states:4
#T neighborhood:Moore
#T symmetries:permute
#T var any1={0,1,2,3}
#T var any2=any1
#T var any3=any1
#T var any4=any1
#T var any5=any1
#T var any6=any1
#T var any7=any1
#T var any8=any1
#T var off1={0,2,3}
#T var off2=off1
#T var off3=off1
#T var off4=off1
#T var off5=off1
#T var off6=off1
#T # A head becomes a tail, and a tail becomes wire.
#T 1, any1,any2,any3,any4,any5,any6,any7,any8, 2
#T 2, any1,any2,any3,any4,any5,any6,any7,any8, 3
#T # Wire becomes a head beside one or two heads.
#T 3, 1,any1,off1,off2,off3,off4,off5,off6, 1
#T
#T @NAMES
#T 0 empty
#T 1 electron head
#T 2 electron tail
#T 3 wire
#T
#T @COLORS
#T 1 64 160 255
#T 2 255 255 255
#T 3 224 128 32
1 0 0 0 3
1 0 0 3 3
2 0 0 1 2
1 0 0 3 0
2 0 0 4 0
3 0 0 3 5
4 0 0 6 0
5 0 0 7 0
1 3 0 0 1
1 0 0 2 3
2 9 10 0 0
1 0 3 3 0
2 12 0 0 0
3 11 13 0 0
4 14 0 0 0
5 15 0 0 0
6 0 8 0 16
