C     LID-DRIVEN CAVITY ON A SMALL STAGGERED GRID, BY PROJECTION.
C     COMMUNICATION: SHIFTS, WALL VALUES AND A RESIDUAL PER ITERATION.
c large: yes
      PROGRAM CAVITY
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (MX=192)
      COMMON /FLOW/ U(0:MX+1,0:MX+1), V(0:MX+1,0:MX+1),
     &   P(0:MX+1,0:MX+1), F(0:MX+1,0:MX+1), G(0:MX+1,0:MX+1),
     &   R(0:MX+1,0:MX+1), Q(0:MX+1,0:MX+1)
CHPF$ DISTRIBUTE (*,BLOCK) :: U, V, P, F, G, R, Q
      COMMON /PARS/ H, DT, RE, N
      CHARACTER*8 ARG
      CALL GETARG(1, ARG)
      N = 14
      NSTEP = 5
      IF (ARG .EQ. 'large') N = MX
      IF (ARG .EQ. 'large') NSTEP = 700
      H = 1.D0/N
      RE = 400.D0
      DT = 0.1D0*H
      DO 10 J = 0, N+1
      DO 10 I = 0, N+1
         U(I,J) = 0.D0
         V(I,J) = 0.D0
         F(I,J) = 0.D0
         G(I,J) = 0.D0
   10    P(I,J) = 0.D0
      ITS = 0
      DO 30 ISTEP = 1, NSTEP
         CALL WALLS
         CALL PREDIC
         CALL PRESS(IT, RES)
         ITS = ITS + IT
         DO 20 J = 1, N
         DO 20 I = 1, N
            IF (I .LT. N) U(I,J) = F(I,J) - DT/H*(P(I+1,J)-P(I,J))
            IF (J .LT. N) V(I,J) = G(I,J) - DT/H*(P(I,J+1)-P(I,J))
   20    CONTINUE
   30 CONTINUE
      EK = 0.D0
      DO 40 J = 1, N
      DO 40 I = 1, N
   40    EK = EK + 0.5D0*H*H*(U(I,J)**2 + V(I,J)**2)
      WRITE (*,900) ITS, RES, EK, U(N/2,N-1)
  900 FORMAT (I8, 1P3E16.7)
      END
C
      SUBROUTINE WALLS
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (MX=192)
      COMMON /FLOW/ U(0:MX+1,0:MX+1), V(0:MX+1,0:MX+1),
     &   P(0:MX+1,0:MX+1), F(0:MX+1,0:MX+1), G(0:MX+1,0:MX+1),
     &   R(0:MX+1,0:MX+1), Q(0:MX+1,0:MX+1)
CHPF$ DISTRIBUTE (*,BLOCK) :: U, V, P, F, G, R, Q
      COMMON /PARS/ H, DT, RE, N
      DO 10 K = 1, N
         V(0,K) = -V(1,K)
         V(N+1,K) = -V(N,K)
         U(K,0) = -U(K,1)
         U(K,N+1) = 2.D0 - U(K,N)
   10 CONTINUE
      END
C
C     MOMENTUM, WITH DONOR-CELL CONVECTION
      SUBROUTINE PREDIC
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (MX=192)
      COMMON /FLOW/ U(0:MX+1,0:MX+1), V(0:MX+1,0:MX+1),
     &   P(0:MX+1,0:MX+1), F(0:MX+1,0:MX+1), G(0:MX+1,0:MX+1),
     &   R(0:MX+1,0:MX+1), Q(0:MX+1,0:MX+1)
CHPF$ DISTRIBUTE (*,BLOCK) :: U, V, P, F, G, R, Q
      COMMON /PARS/ H, DT, RE, N
      DONOR(W,A,B) = 0.5D0*(W*(A+B) + ABS(W)*(A-B))
      DO 10 J = 1, N
      DO 10 I = 1, N-1
         C = DONOR(.5D0*(U(I,J)+U(I+1,J)), U(I,J), U(I+1,J))
     &     - DONOR(.5D0*(U(I-1,J)+U(I,J)), U(I-1,J), U(I,J))
     &     + DONOR(.5D0*(V(I,J)+V(I+1,J)), U(I,J), U(I,J+1))
     &     - DONOR(.5D0*(V(I,J-1)+V(I+1,J-1)), U(I,J-1), U(I,J))
         D = U(I+1,J) + U(I-1,J) + U(I,J+1) + U(I,J-1) - 4*U(I,J)
   10    F(I,J) = U(I,J) + DT*(D/(RE*H*H) - C/H)
      DO 20 J = 1, N-1
      DO 20 I = 1, N
         C = DONOR(.5D0*(V(I,J)+V(I,J+1)), V(I,J), V(I,J+1))
     &     - DONOR(.5D0*(V(I,J-1)+V(I,J)), V(I,J-1), V(I,J))
     &     + DONOR(.5D0*(U(I,J)+U(I,J+1)), V(I,J), V(I+1,J))
     &     - DONOR(.5D0*(U(I-1,J)+U(I-1,J+1)), V(I-1,J), V(I,J))
         D = V(I+1,J) + V(I-1,J) + V(I,J+1) + V(I,J-1) - 4*V(I,J)
   20    G(I,J) = V(I,J) + DT*(D/(RE*H*H) - C/H)
      DO 30 J = 1, N
      DO 30 I = 1, N
   30    R(I,J) = (F(I,J)-F(I-1,J) + G(I,J)-G(I,J-1))*H/DT
      END
C
C     DAMPED JACOBI FOR THE PRESSURE
      SUBROUTINE PRESS(IT, RES)
      IMPLICIT REAL*8 (A-H,O-Z)
      PARAMETER (MX=192)
      COMMON /FLOW/ U(0:MX+1,0:MX+1), V(0:MX+1,0:MX+1),
     &   P(0:MX+1,0:MX+1), F(0:MX+1,0:MX+1), G(0:MX+1,0:MX+1),
     &   R(0:MX+1,0:MX+1), Q(0:MX+1,0:MX+1)
CHPF$ DISTRIBUTE (*,BLOCK) :: U, V, P, F, G, R, Q
      COMMON /PARS/ H, DT, RE, N
      IT = 0
    5 IT = IT + 1
      DO 10 J = 1, N
         P(0,J) = P(1,J)
   10    P(N+1,J) = P(N,J)
      DO 20 I = 1, N
         P(I,0) = P(I,1)
   20    P(I,N+1) = P(I,N)
      RES = 0.D0
      DO 30 J = 1, N
      DO 30 I = 1, N
         E = P(I+1,J)+P(I-1,J)+P(I,J+1)+P(I,J-1) - 4*P(I,J) - R(I,J)
         Q(I,J) = P(I,J) + 0.2D0*E
   30    RES = RES + E*E
      DO 40 J = 1, N
      DO 40 I = 1, N
   40    P(I,J) = Q(I,J)
      IF (RES .GT. 1.D-12 .AND. IT .LT. 50) GO TO 5
      END
