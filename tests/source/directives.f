C     The spellings that real programs use.
C PROCS: 1 2 3
      PROGRAM SPELL
      PARAMETER (N = 12)
      REAL A(N), B(N), C(N), D(N), E(N, N), F(N)
CHPF$ PROCESSORS P(NUMBER_OF_PROCESSORS())
*HPF$ TEMPLATE, DIMENSION(N), DISTRIBUTE (BLOCK) ONTO P :: T
!HPFJ ALIGN A(I), B(I)
chpf$*WITH T(I)
!hpf$	distribute c(block), d(block)
CHPF$ DISTRIBUTE (*, BLOCK), SHADOW (0, 1:2) :: E   ! a comment
      !HPF$ ALIGN (:) WITH E(*, :) :: F
!HPF$ NO SEQUENCE
c!hpf$ this is a comment
!!!HPF$ and so is this
      S = 0
CHPF$ INDEPENDENT NEW(X), ON HOME(A(I))
      DO 10 I = 1, N
         X = I
         A(I) = X
         B(I) = 2 * X
   10 CONTINUE
CHPF$ INDEPENDENT(I, J)
      FORALL (I = 1:N, J = 1:N) E(I, J) = I + J
CHPF$ REFLECT E(0, 1:1)
CHPF$ INDEPENDENT,
C     a comment between the lines
CHPF$1 REDUCTION(+: S), ONHOME(C(I))
      DO I = 1, N
CHPF$    ON EXT_HOME(C(I)) UNION HOME(T(I)), LOCAL(A) BEGIN
         C(I) = A(I) + B(I)
CHPF$    END ON
CHPF$    ON_HOME D(I) UNION ON_HOME C(I)
         D(I) = C(I)
         S = S + D(I)
      END DO
      F = E(2, :)
      PRINT *, S, F
      END
