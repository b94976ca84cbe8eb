C     COMMON, EQUIVALENCE, DATA and BLOCK DATA.
      PROGRAM STORE
      COMMON /SAME/ N, V(3) /VARY/ A(4), K // B1, B2
      CHARACTER WORD*6, HEAD*2, TAIL(2)*2, NAMES(3)*4
      INTEGER M(2, 3), FLAT(6), BITS, OLD(2) /7, 8/
      COMPLEX Z
      REAL PARTS(2), BEYOND(4)
      PARAMETER (NTWO = 2)
      EQUIVALENCE (WORD, HEAD), (WORD(3:), TAIL), (M, FLAT)
      EQUIVALENCE (Z, PARTS), (B2, BEYOND(1))
      DATA WORD /'ABCDEF'/, BITS /Z'7F'/, Z /(1., -2.)/
      DATA ((M(I, J), I = 1, 2), J = 1, 3, 2) /NTWO*1, -3, 4/
      DATA M(:, 2) /2*9/, NAMES(1)(2:3), NAMES(1)(1:1) /'XY', 'W'/
      DATA NAMES(1)(4:), (NAMES(I), I = 2, 3) /'Z', 'LONGER', 'S'/
      PRINT *, HEAD, ' ', TAIL, FLAT, BITS, PARTS, NAMES, OLD
      PRINT *, N, V, A, K
      B1 = 1
      BEYOND = (/ 2, 3, 4, 5 /)
      CALL CHANGE
      CALL CHANGE
      PRINT *, N, V, A, K, B2
      END

      SUBROUTINE CHANGE
      COMMON /SAME/ COUNT, W(3)
      INTEGER COUNT
      COMMON /VARY/ FIRST, REST(3), L
      COMMON BLANK(5)
      DATA NCALLS /0/
      NCALLS = NCALLS + 1
      COUNT = COUNT + NCALLS
      W(2) = FIRST + REST(3)
      REST(1) = SUM(BLANK)
      L = -L * 2
      END

      BLOCK DATA
      COMMON /SAME/ N, V(3) /VARY/ A(2, 2), K
      DATA N, V /10, 3*0.5/, A /1., 2., 3., 4./, K /6/
      END
