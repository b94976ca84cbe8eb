C What old HPF programs get away with draws warnings, and does the evident thing.
C OUTPUT: 2 40 3
      PROGRAM LIBERTIES
      INTEGER A(4,5), J, CALLS, STEP
      PARAMETER (STEP = 2)
C WARNING: 'j' is declared twice
      INTEGER J
      COMMON /COUNTS/ CALLS
CHPF$ DISTRIBUTE A(*,BLOCK)
      INTERFACE
        PURE EXTRINSIC(HPF_LOCAL) SUBROUTINE SET(X, V)
          INTEGER, INTENT(INOUT) :: X(:), V
        END SUBROUTINE
      END INTERFACE
CHPF$ INDEPENDENT
      DO J = 1, 5
C WARNING: so it gets a copy of this constant
        CALL SET(A(:,J), STEP)
      END DO
      PRINT '(I0,2(1X,I0))', A(4,5), SUM(A), CALLS
      END

      PURE EXTRINSIC(HPF_LOCAL) SUBROUTINE SET(X, V)
      INTEGER, INTENT(INOUT) :: X(:), V
      INTEGER CALLS
      COMMON /COUNTS/ CALLS
      X = V
C WARNING: 'set' is not really PURE
      CALLS = 3
C WARNING: which is not known to be pure
      CALL NOTHING
      END

      SUBROUTINE NOTHING
      END
