C     Every kind of branch, alternate returns and shared loop ends.
      PROGRAM JUMPS
      DO 40 I = -1, 1
         IF (I * 0.5) 10, 20, 30
   10    PRINT *, 'NEGATIVE'
         GO TO 40
   20    PRINT *, 'ZERO'
   30    PRINT *, 'NOT NEGATIVE'
   40 CONTINUE
      DO 70 I = 0, 3
         GO TO (50, 60), I
         PRINT *, 'OUT OF RANGE'
   50    PRINT *, 'ONE'
   60    ASSIGN 80 TO IFORM
         IF (I .EQ. 2) ASSIGN 90 TO IFORM
   70 PRINT IFORM, I
   80 FORMAT (I3)
   90 FORMAT ('TWO:', I3)
      ASSIGN 110 TO NEXT
  100 GO TO NEXT, (110, 120)
  110 ASSIGN 120 TO NEXT
      PRINT *, 'FIRST'
      GO TO 100
  120 N = 0
      DO 130 I = 1, 3
         DO 130 J = 1, 3
            IF (J .EQ. 2) GO TO 130
            N = N + I * J
  130 CONTINUE
      PRINT *, N, I, J
      DO 160 I = 0, 3
         CALL CHOOSE(I, *140, *150)
         PRINT *, 'NORMAL'
  140    PRINT *, 'FIRST'
  150    PRINT *, 'SECOND'
  160 END DO
      DO X = 0.5, 2.0, 0.5
         IF (X .GT. 1.2) THEN
            IF (X .GT. 1.7) GO TO 170
            PRINT *, X
  170    END IF
      END DO
      PRINT *, X, (Y, Y = 1.0, 2.0, 0.5)
      END

      SUBROUTINE CHOOSE(I, *, *)
      IF (I .GT. 0) RETURN I
      END
