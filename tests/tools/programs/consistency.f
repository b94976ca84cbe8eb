C     The argument chooses a disagreement. With none, there is none.
      program consis
      integer fault, n
      real a(10,6), work(20), u(8), v(8)
      character*8 text
      common /field/ u, n
      common /other/ v
CHPF$ DISTRIBUTE a(*,BLOCK)
CHPF$ DISTRIBUTE (BLOCK) :: u, v
      call get_command_argument(1, text)
      read (text, '(i8)') fault
      a = 1
      u = 2
      v = 3
      n = 0
      work = 0
      if (fault .eq. 1) n = 1
      call fill(a, 10 - n, 6)
      if (fault .eq. 2) n = 1
      call fill(work, 4, 5 + n)
      if (fault .eq. 3) n = 1
      call fill(work(9 + n), 3, 4)
      if (fault .eq. 4) call counts(work)
      if (fault .eq. 5) call retype
      if (fault .eq. 6) call remap
      if (fault .eq. 7) call long(text)
      if (fault .eq. 8) call flat(a)
      if (fault .eq. 9) call dealt(u)
      call agrees
      print '(2f6.1)', sum(a), sum(work)
      end

      subroutine fill(x, m, k)
      real x(m,k)
      x = 2
      end

      subroutine counts(list)
      integer list(20)
      list(1) = 1
      end

      subroutine retype
      real w(8), count
      common /field/ w, count
      count = 1
      end

      subroutine remap
      real v(8)
      common /other/ v
CHPF$ DISTRIBUTE v(CYCLIC)
      v = 0
      end

      subroutine long(word)
      character*12 word
      word = 'x'
      end

      subroutine flat(y)
      real y(60)
      y = 0
      end

      subroutine agrees
      real w(8)
      common /other/ w
      end

      subroutine dealt(z)
      real z(8)
CHPF$ DISTRIBUTE z *(CYCLIC)
      z = 0
      end
