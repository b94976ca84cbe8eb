c     A reused temporary gets one local for each web, and a reduction
c     stays one variable.
c     DUMP-NOT webs: reduction s, reduction s
      program webs
      common /work/ t, last
      double precision t, s, a(10), b(10)
chpf$ distribute (block) :: a, b
chpf$ independent, new(t)
      do 10 i = 1, 10
         t = i*i + 0.5d0
         a(i) = t
         t = sqrt(t)
         b(i) = t
   10 continue
      s = 0
chpf$ independent, new(t), reduction(s)
      do 20 i = 1, 10
         t = a(i)*b(i)
         s = s + t
         s = s + a(i)
   20 continue
      do 30 i = 1, 10
         t = a(i) + s
         if (t .gt. 3000) last = i
         b(i) = t
   30 continue
      call show
      t = b(1)
      call show
      print '(5f12.4)', a, b, s
      end

      subroutine show
      common /work/ t, last
      double precision t
      print '(f12.4,i4)', t, last
      end
