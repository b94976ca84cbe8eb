C     LEAST SQUARES BY MODIFIED GRAM-SCHMIDT, WITH LEVEL 1 HELPERS.
C     COMMUNICATION: EACH FINISHED COLUMN IS BROADCAST.
c large: yes
      PROGRAM LSQ
      INTEGER LDA, NMAX
      PARAMETER (LDA=2400, NMAX=900)
      DOUBLE PRECISION A(LDA,NMAX+1), R(NMAX,NMAX+1), X(NMAX)
CHPF$ DISTRIBUTE A(*,CYCLIC)
CHPF$ ALIGN R(*,J) WITH A(*,J)
      DOUBLE PRECISION Q(LDA), S, DOT
      INTEGER M, N, I, J, K
      CHARACTER*8 ARG
      CALL GETARG(1, ARG)
      M = 31
      N = 12
      IF (ARG .EQ. 'large') THEN
         M = LDA
         N = NMAX
      END IF
      DO 20 J = 1, N+1
         DO 10 I = 1, M
            A(I,J) = MOD(7*I+13*J+I*J, 101)/101.D0 - 0.5D0
            IF (I .EQ. J) A(I,J) = A(I,J) + 10.D0
   10    CONTINUE
   20 CONTINUE
      DO 50 K = 1, N
         DO 30 I = 1, M
            Q(I) = A(I,K)
   30    CONTINUE
         S = SQRT(DOT(M, Q, Q))
         R(K,K) = S
         DO 35 I = 1, M
            Q(I) = Q(I)/S
   35    CONTINUE
CHPF$ INDEPENDENT
         DO 40 J = K+1, N+1
            R(K,J) = DOT(M, Q, A(1,J))
            CALL AXPY(M, -R(K,J), Q, A(1,J))
   40    CONTINUE
   50 CONTINUE
      DO 60 I = 1, N
         X(I) = R(I,N+1)
   60 CONTINUE
      DO 80 K = N, 1, -1
         X(K) = X(K)/R(K,K)
         DO 70 I = 1, K-1
            X(I) = X(I) - X(K)*R(I,K)
   70    CONTINUE
   80 CONTINUE
      S = 0.D0
      DO 90 I = 1, M
         S = S + A(I,N+1)**2
   90 CONTINUE
      WRITE (*,'(A,1P3E16.7)') ' RESIDUAL, NORM, X(1)', SQRT(S),
     &   SQRT(DOT(N, X, X)), X(1)
      END
C
      DOUBLE PRECISION FUNCTION DOT(N, X, Y)
      INTEGER N, I
      DOUBLE PRECISION X(*), Y(*)
      DOT = 0.D0
      DO 10 I = 1, N
         DOT = DOT + X(I)*Y(I)
   10 CONTINUE
      END
C
      SUBROUTINE AXPY(N, ALPHA, X, Y)
      INTEGER N, I
      DOUBLE PRECISION ALPHA, X(*), Y(*)
      DO 10 I = 1, N
         Y(I) = Y(I) + ALPHA*X(I)
   10 CONTINUE
      END
