C     Blanks mean nothing, no word is reserved, and column 73 starts a comment.
      PROGRAM FIX ED                                                    00000010
      IMPLICIT REAL*8 (D), CHARACTER*4 (C), LOGICAL (L)                 00000020
      REAL*8 D1, E1
      INTEGER IF(2), FORMAT(2), END, H
      CHARACTER*80 LONG
      DIMEN SION W(2)
      INCLUDE 'with/sizes.inc'
      DATA IH, W /4HAB'!, 4HCDEF, 2HGH/
      DO 10 E = 1.5
      DO 10 H = 1, 2
         IF (H) = H * 1 0
   10 FORMAT(H) = IF(H) + 1
      END = 3
      IF (END.EQ.3.AND.1.LT.2) THEN = 2.E0
	D1 = 1.D0 +
	1  2.D0
      E1 = 4
     0C1 = 'A!;B' ; L1 = .TRUE.     ! comment
      LONG = 'THIS STRING IS PADDED TO COLUMN 72
* a comment between the lines

     !AND GOES ON'
      PRINT *, DO10E, IF, FORMAT, END, THEN, D1, E1, C1, L1, NSIZE
      PRINT '(A)', LONG
      WRITE (6, 2 0) IH, W
   20 FORMAT (1X, 3A4, 6H(')!;", 2H  , 'IT''S')
      PRINT *, 2**-1*3., - 2**2, 7 * -2, INT(Z'FF'), 1.EQ.1
      GO TO 3 0
      PRINT *, 'SKIPPED'
  3 0 E N D
