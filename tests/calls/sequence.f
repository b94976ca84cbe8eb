c     Sequence association: elements, reshaping, and leading extents
c     that are known only at run time.
c     DUMP-NOT webs: call block2
      program seq
      integer a(6,5), b(2,2,7), w(24), n
chpf$ distribute a(*,block)
chpf$ distribute b(*,*,block)
      character*8 text
      do 10 j = 1, 5
      do 10 i = 1, 6
   10 a(i,j) = i + 10*j
      do 20 k = 1, 7
      do 20 j = 1, 2
      do 20 i = 1, 2
   20 b(i,j,k) = i + 2*j + k*k
      do 30 i = 1, 24
   30 w(i) = i
      do 40 k = 2, 7
         call block2(b(1,1,k), b(1,1,k-1))
         call block2(w(k), b(1,1,k))
   40 continue
      call axpy(4, a(2,1), a(3,4))
      call axpy(9, a(5,2), w)
      call axpy(8, w(3), a(4,3))
      text = '6 4 12'
      read (text, *) n, m, l
      call matrix(a, n, 5)
      call matrix(a, m, 5)
      call matrix(a(1,2), n, 2)
      call matrix(a(1,2), m, 3)
      do 50 j = 1, 3
         call column(a(1,j), n)
         call column(a(1,j), m)
   50 continue
      do 60 j = 1, 3
         call column(a(1,j), l)
   60 continue
      call column(a, 30)
      print '(6i9)', a, b, w
      end

      subroutine block2(x, y)
      integer x(2,2), y(0:1,0:1)
      x(1,2) = x(1,2) + y(1,0)
      x(2,2) = x(2,1) - y(1,1)
      end

      subroutine axpy(n, x, y)
      integer x(*), y(1)
      do 10 i = 1, n
   10 y(i) = y(i) + 2*x(i)
      end

      subroutine matrix(x, m, n)
      integer x(m,n)
      do 10 j = 1, n
   10 x(2,j) = x(2,j) + x(m,j)
      end

      subroutine column(x, n)
      integer x(n)
      do 10 i = 2, n
   10 x(i) = mod(x(i) + x(i-1), 1000)
      end
