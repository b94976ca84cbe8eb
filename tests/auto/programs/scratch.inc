      integer n, filled, used
      parameter (n = 40)
      double precision u(n,n),
     &                 work(n)
      common /fields/ u
      common /lines1/ work, filled, used
