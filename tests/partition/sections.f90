! Independent loops with opaque bodies run where their sections lie, or bring the sections to them.
! PROCS: 1 3 4
! FLAGS: -Werror=replicated
module lines
contains
  pure subroutine shuffle(x)
    integer, intent(inout) :: x(0:)
    integer :: y(0:size(x) - 1), p, k
    p = 2
    do while (mod(size(x), p) == 0)
      p = p + 1
    end do
    do k = 0, size(x) - 1
      y(mod(k * p, size(x))) = x(k) + k
    end do
    x = y
  end subroutine

  pure recursive subroutine reverse(x, n)
    integer, intent(in) :: n
    integer, intent(inout) :: x(n)
    if (n < 2) return
    x([1, n]) = x([n, 1])
    call reverse(x(2:n - 1), n - 2)
  end subroutine
end module

program sections
  use lines
  implicit none
  integer, allocatable :: a(:, :), b(:, :)
  integer :: i, j, n, m
!HPF$ DISTRIBUTE a(*, BLOCK)
!HPF$ DISTRIBUTE b(BLOCK, BLOCK)
  n = 11 + command_argument_count()
  m = n + 2
  allocate (a(n, m), b(n, m))
  forall (i = 1:n, j = 1:m) a(i, j) = mod(i * j + 5 * i, 31)
  b = a + 1
  do j = 1, m
    call shuffle(a(:, j))
  end do
!HPF$ INDEPENDENT
  do i = 2, n
    call shuffle(a(i, :))
  end do
  do j = 1, m
    call shuffle(b(:, j))
  end do
  print '(11i4)', a, b
!HPF$ INDEPENDENT
  do j = 1, m
    call reverse(a(2:n, j), n - 1)
  end do
!HPF$ INDEPENDENT
  do i = 1, n
    call reverse(b(i, m:1:-2), (m + 1) / 2)
  end do
  print '(11i4)', a, b
end program
