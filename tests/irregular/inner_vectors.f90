! Innermost loops of irregular nests run in vectors, unless their iterations meet.
! PROCS: 1 3
! FLAGS: -Werror=replicated
! DUMP c: rt_convert
program inner_vectors
  implicit none
  integer, parameter :: n = 21, m = 19
  integer, dimension(m,n) :: at, a, b, c, d
  integer :: x(n), f(n), total(n), i, j, k, s, t, last
!HPF$ DISTRIBUTE (*,BLOCK) :: at, a, b, c, d
!HPF$ DISTRIBUTE (BLOCK) :: x, f, total

  forall (i = 1:m, j = 1:n) at(i,j) = mod(i * i + 3 * j, n) + 1
  forall (j = 1:n) x(j) = mod(j * j, 17)
  a = at
  b = 0
  c = 1
  d = 2
  f = 0

  do j = 1, n
    do i = 1, m
      k = modulo(at(i,j) - i, n) + 1
      b(i,j) = modulo(a(i,k) * i - j, 13) + (k * k - i) / 3
    end do
  end do

  ! A running value keeps its order.
  do j = 1, n
    s = j
    do i = 1, at(1,j) - 2
      t = modulo(x(at(i,j)) * i - j, 7) + modulo(i * j, 5) * (i - 3) / 2
      if (t > 2) s = mod(3 * s + t, 1009)
    end do
    total(j) = s + i
  end do

!HPF$ INDEPENDENT, NEW(i, t), REDUCTION(f)
  do j = 1, n - 1
    do i = j + 1, n
      t = modulo(x(j) - x(i), 5) * modulo(i + j, 3) + modulo(i * j, 7) / 2
      if (t > 1) then
        f(j) = f(j) + t
        f(i) = f(i) - 2 * t
      end if
    end do
  end do

  ! Recurrences through an array, a scalar and the loop's own bound
  do j = 1, n
    do i = 2, m
      c(i,j) = modulo(c(i-1,j) * 3 + x(at(i,j)), 11) + modulo(i * j, 5) / 2
    end do
    s = 0
    do i = 1, m
      s = s + modulo(x(at(i,j)) * i, 7) / 2 + modulo(i * j, 5)
      d(i,j) = s
    end do
    last = m
    do i = 1, last
      last = last - modulo(x(at(i,j)) * i, 3) / 2 - modulo(i * j, 4) / 3
    end do
    d(1,j) = last
  end do
  print '(19i5)', b, c, d, total, f
end program
