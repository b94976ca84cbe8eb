! INDEPENDENT with NEW and REDUCTION, and the same loops without them.
! PROCS: 1 2 3 7
! FLAGS: -Werror=replicated
! FLAGS: -fno-partition -w
program independent
  implicit none
  integer, parameter :: n = 11, m = 6
  real(8) :: u(n, m), v(n, m), flux(n), slope(n), mean, total, least, moments(2)
  integer :: i, j, bits, histogram(0:10)
  logical :: is_positive
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: u, v
  forall (i = 1:n, j = 1:m) u(i, j) = mod(3 * i + j * j, 11)
  v = 0
  total = 100
  least = 50
  moments = 0
  bits = 0
  histogram = 0
  is_positive = .true.

!HPF$ INDEPENDENT, NEW(i, flux, mean), REDUCTION(total, least, moments)
  do j = 1, m
    do i = 1, n
      flux(i) = u(i, j)**2
    end do
    do i = 2, n - 1
      mean = (flux(i - 1) + flux(i + 1)) / 2
      v(i, j) = mean - flux(i)
      total = total + mean
      least = min(least, mean)
      moments = moments + [i, j] * mean
    end do
  end do
  print '(11f7.1)', v, total, least, moments

  do j = 1, m
    do i = 1, n - 1
      slope(i) = u(i + 1, j) - u(i, j)
    end do
    do i = 2, n - 1
      v(i, j) = max(slope(i), slope(i - 1))
      bits = ieor(bits, i * int(u(i, j)))
      histogram(int(u(i, j))) = histogram(int(u(i, j))) + 1
      is_positive = is_positive .and. u(i, j) > 0
    end do
  end do
  print '(11f7.1)', v
  print *, i, j, bits, histogram, is_positive
end program
