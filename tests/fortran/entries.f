C     ENTRY, statement functions, and procedures as arguments.
      PROGRAM ENTRS
      EXTERNAL TRIPLE, SHOW
      INTRINSIC SQRT, IABS
      REAL A(3)
      CHARACTER*5 PAD, WORD, S*2
      HYP(X, Y) = SQRT(X * X + Y * Y)
      ITWICE(X) = HYP(X, 0.) * 2
      PAD(S) = S // '-'
      DATA A /1., 2., 3./
      CALL RESET
      CALL ADD(A, 3)
      CALL ADDONE(4.)
      CALL REPORT(SHOW)
      PRINT *, TRIPLE(2.), SIXTH(2.), ITWICE(2.7), HYP(COUNTR(), 0.)
      PRINT *, COUNTR(), APPLY(SQRT, 9.), APPLY(TRIPLE, 9.)
      PRINT *, IAPPLY(IABS, -4), PAD('ABC'), WORD()
      END

      SUBROUTINE ADD(A, N)
      REAL A(N)
      SAVE TOTAL
      TOTAL = TOTAL + SUM(A)
      RETURN
      ENTRY RESET
      TOTAL = 0
      RETURN
      ENTRY ADDONE(X)
      TOTAL = TOTAL + X
      RETURN
      ENTRY REPORT(P)
      CALL P(TOTAL)
      END

      SUBROUTINE SHOW(X)
      PRINT *, X
      END

      FUNCTION TRIPLE(X)
      TRIPLE = 3 * X
      RETURN
      ENTRY SIXTH(X)
      TRIPLE = X / 6
      END

      FUNCTION COUNTR()
      DATA C /0./
      C = C + 1
      COUNTR = C
      END

      FUNCTION APPLY(F, X)
      APPLY = F(X)
      END

      FUNCTION IAPPLY(IFUN, I)
      IAPPLY = IFUN(I)
      END

      CHARACTER*(*) FUNCTION WORD()
      WORD = 'LONGER THAN FIVE'
      END
