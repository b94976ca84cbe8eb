C     Scratch arrays in COMMON that are private only for some sizes.
C     Usage: scratch FILLED USED FILLED-LATER
      program lines
      include 'scratch.inc'
      character*8 text
      integer i, j, later
      call getarg(1, text)
      read (text, *) filled
      call getarg(2, text)
      read (text, *) used
      call getarg(3, text)
      read (text, *) later
      do j = 1, n
        work(j) = 100 + j
        do i = 1, n
          u(i,j) = mod(i*j, 7)
        end do
      end do
      call down
      call across
      filled = later
      call down
      print '(f14.3)', sum(u)
      end

      subroutine down
      include 'scratch.inc'
      do j = 1, n
        do i = 1, filled
          work(i) = u(i,j) / 4
        end do
        do i = 2, used
          u(i,j) = u(i,j) - work(i) * u(i-1,j) / 64
        end do
      end do
      end

      subroutine across
      include 'scratch.inc'
      do i = 1, n
        do j = 1, filled
          work(j) = u(i,j) / 4
        end do
        do j = 2, used
          u(i,j) = u(i,j) - work(j) * u(i,j-1) / 64
        end do
      end do
      end
