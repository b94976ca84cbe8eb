C     What gfortran -std=legacy only warns of.
      PROGRAM HABITS
      INTEGER FORM(3), FLAG
      LOGICAL TRUTH
      REAL A(3)
      DATA FORM /4H(1X,, 4HI3,A, 2H4)/, MASK /Z'FF'/, A /1., 2., 3./
      WRITE (6, FORM) MASK, 4HTEXT
      CALL TITLE(12HTHREE WORDS., 3)
      CALL LETTER(1HX)
C WARNING: 'first' takes 2 arguments, not 1
      CALL FIRST(1)
C WARNING: 'first' takes 2 arguments, not 3
      CALL FIRST(2, 3, 4)
C WARNING: converting LOGICAL(4) to INTEGER(4)
      FLAG = .TRUE.
C WARNING: converting INTEGER(4) to LOGICAL(4)
      TRUTH = 0
C WARNING: a real subscript
      PRINT *, FLAG, TRUTH, A(2.7)
C     The range of a DO may extend to statements outside it.
      DO 20 I = 1, 2
         GO TO 30
   10    PRINT *, 'BACK', I
   20 CONTINUE
      STOP
   30 PRINT *, 'AWAY', I
C WARNING: this jump enters the construct
      GO TO 10
      END

      SUBROUTINE TITLE(WORDS, N)
      INTEGER WORDS(N)
      PRINT '(3A4)', WORDS
      END

      SUBROUTINE LETTER(I)
      PRINT '(A1)', I
      END

      SUBROUTINE FIRST(I, J)
      PRINT *, I
      END
