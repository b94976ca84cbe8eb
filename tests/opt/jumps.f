c     Forward jumps become IF nests, and backward ones loops.
c     DUMP-NOT structure: goto 10
c     DUMP-NOT structure: goto 30
c     DUMP-NOT structure: goto 70
      program jumps
      integer a(12), b(12)
chpf$ distribute (block) :: a, b
      do 30 i = 1, 12
         a(i) = i
         b(i) = 0
         if (mod(i,3) .eq. 0) goto 10
         b(i) = 1
         goto 20
   10    b(i) = 2
   20    if (i .gt. 4) then
            if (mod(i,2) .eq. 0) goto 30
            b(i) = b(i) + 10
         end if
         a(i) = -i
   30 continue
      do 60 i = 1, 12
         if (a(i)) 40, 50, 50
   40    a(i) = a(i) - 100
         if (i .eq. 9) goto 65
   50    goto (60, 55) b(i)
         a(i) = a(i)*2
   55    b(i) = b(i) + 1000
   60 continue
   65 n = 0
      k = 1
   70 n = n + 1
      a(k) = a(k) + n
      k = n + 1
      if (n .lt. 5) goto 70
      m = 2
      if (a(1) .lt. 0) goto 90
   80 b(m) = b(m) + 7
      m = m + 1
   90 b(m) = b(m) + 3
      if (m .lt. 6) goto 80
      print '(12i6)', a, b, i, n, k, m
      end
