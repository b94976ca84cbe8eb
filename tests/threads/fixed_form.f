C PROCS:
C FLAGS: -fopenmp -O0 -Werror=replicated
C DUMP front: independent, new t
      PROGRAM FIXED
      INTEGER A(60), LINK(60), T
CHPF$ DISTRIBUTE (BLOCK) :: A, LINK
      A = 1
      FORALL (J = 1:60) LINK(J) = 61 - J
C$OMP PARALLEL DO                                                       FIX00010
C$OMP1PRI
*$OMP+VATE (T)
      DO 10 I = 1, 60
        T = A(LINK(I))
   10   A(LINK(I)) = T * T + I
      PRINT *, SUM(A)
      END
