C     Options that old programs rely on.
C FLAGS: -fno-automatic -fbackslash -fd-lines-as-code
C OUTPUT: 2 0 a\b
C OUTPUT: c
C OUTPUT: debug
      CALL TALLY(K)
      CALL TALLY(K)
      PRINT '(I1,1X,I1,1X,A)', K, 0, 'a\\b\n\x63'
D     PRINT '(A)', 'debug'
      END

      SUBROUTINE TALLY(K)
      N = N + 1
      K = N
      END
